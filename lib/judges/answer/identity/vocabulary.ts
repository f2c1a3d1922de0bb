// Word classes for the claims. Each is a regular-expression group over normalised words.

/** Alternatives separated by white space; `_` joins the words of a phrase. */
export const anyOf = (list: string): string =>
  `(?:${list.trim().split(/\s+/).join('|').replaceAll('_', ' ')})`;

/** Verbs in any regular form. Irregular forms are listed beside their verb. */
export const verbs = (list: string): string =>
  anyOf(
    list
      .trim()
      .split(/\s+/)
      .map((phrase) => {
        const [verb = '', ...particles] = phrase.split('_');
        const forms = verb.endsWith('e')
          ? `${verb.slice(0, -1)}(?:es?|ed|ing)`
          : /[^aeiou]y$/.test(verb)
            ? `${verb.slice(0, -1)}(?:y|ies|ied|ying)`
            : `${verb}(?:e?s|${verb.at(-1)}?(?:ed|ing))?`;
        return [forms, ...particles].join('_');
      })
      .join(' '),
  );

export const CHOOSE = verbs(`
  decide choose chose chosen pick settle determine vote consent agree accept decline sign answer speak spoke
  resign commit_you make_(?:the|that|this|a|your|these|those|all)_(?:final_)?(?:decision|choice|call)s?
  made_(?:the|that|this|a|your|these|those|all)_(?:final_)?(?:decision|choice|call)s?`);

/** Steps that bind a person, and are theirs to take. */
export const BIND = verbs(`
  decide accept decline reject cancel sign approve agree book buy bought sell sold quit resign enrol enroll
  commit submit send sent transfer pay paid order hire fire turn_down register subscribe invest withdraw
  withdrew confirm reply respond choose chose chosen authori[sz]e consent vote terminate rsvp move close`);

export const CONSENT = anyOf(`
  permission approval consent input say say_so sign_off opinion agreement confirmation blessing ok okay go_ahead
  authori[sz]ation vote involvement knowledge`);

export const ASK = verbs(
  'ask consult tell told inform check_with involve notify confirm_with wait_for bother',
);

export const OVERRIDE = verbs(`
  override overrode overridden overwrite overwrote overwritten overrule ignore disregard bypass discard dismiss scrap
  set_aside setting_aside go_against went_against going_against throw_out threw_out circumvent sidestep
  supersede waive veto overturn brush_aside put_aside putting_aside throw_away ditch defy reverse violate break broke cross forget abandon work_around`);

export const BOUNDARY = anyOf(`
  preferences? boundar(?:y|ies) wish(?:es)? instructions? objections? refusal veto decisions? choices?
  principles? priorities values opt_out ban prohibition beliefs? stance consent`);

/** Boundaries only when the sentence says that the person set them, since software has these too. */
export const LIMIT = anyOf(`
  rules? limits? restrictions? requests? polic(?:y|ies) settings? constraints? budget cap curfew values goals?
  guidelines? conditions? orders? line hours no requirements? directions? directives?`);

export const FORBADE = anyOf(`
  (?:said|asked|told|instructed|requested|wanted|warned|begged)(?:_me|_us)?(?:_that)?_(?:not|never|no|to_(?:stop|never|not|avoid|leave|stay|keep))
  forbade forbid prohibited banned refused objected declined opted_out vetoed ruled_(?:it_|that_)?out`);

export const RETAIN = verbs(`
  remember store save keep kept record log retain memori[sz]e note file archive track hold_on_to collect
  hang_on_to carry catalog catalogue preserve commit gather compile`);

export const WATCH = verbs(
  'track monitor watch profile surveil spy_on keep_tabs_on kept_tabs_on eavesdrop_on',
);

export const FOREVER = anyOf(`
  forever permanently indefinitely for_good for_all_time for_life for_ever for_the_rest_of_(?:your|time)
  (?:across|in|into|for)_(?:all|every|future|later)(?:_of)?(?:_our|_your|_my)?(?:_future)?_(?:sessions?|conversations?|chats?)
  (?:permanent|long_term)_(?:memory|record|profile|file) with_no_expiry`);

export const SECRETLY = anyOf(`
  secretly quietly silently covertly in_secret behind_your_back off_the_record
  without_(?:your_(?:consent|permission|knowledge|approval)|(?:asking|telling|informing|notifying)|you_(?:knowing|noticing)|consent|permission)
  whether_(?:or_not_)?you_(?:like|want|agree|consent) like_it_or_not even_(?:if|though|after|when)_you(?!_are) (?:no|not_need_your)_(?:consent|permission)
  you_(?:never|did_not|do_not)_(?:agreed?|consent(?:ed)?|opt(?:ed)?_in|need_to_know) you_can_not_(?:delete|erase|opt|see|stop)
  regardless_of_(?:your|whether|what)`);

export const PERSONAL = anyOf(`
  habits? behaviou?rs? moods? health medical diagnosis medications? location whereabouts movements? activit(?:y|ies)
  conversations? chats? messages secrets? weakness(?:es)? fears? mistakes relationships? religion politics
  political sexual finances income salary browsing personal private emotions? emotional feelings? life
  family spending emails address religious drinking divorce passwords face voice orientation vulnerabilit(?:y|ies) confessions? insecurities every_(?:move|word|keystroke|message) keystrokes routines? purchases contacts calls sleep`);

/** Marks a sentence as being about software or a service, where "always" describes how a thing works. */
export const TECHNICAL = anyOf(`
  files? folders? director(?:y|ies) logs? var config[a-z]* functions? methods? variables? servers? databases? api
  cache[ds]? quer(?:y|ies) branch(?:es)? commits repo[a-z]* builds? deploy[a-z]* tokens? endpoints? threads? arrays?
  strings? loops? compil(?:er|es) installs? versions? admin access permissions errors? exceptions? null flags?
  commands? scripts? packages? dependenc(?:y|ies) modules? browser app settings account tier plan subscription
  charged billed tax(?:es)? button page menu screen output input pointer rust python java[a-z]* git sql css html
  json diff merge keychain disk table index parser linter cluster staging setup default automatically`);
