import { isRecord, type Json } from '@/lib/core/json';
import { listed } from '@/lib/shell/options';
import { type Field, nameWords } from '../input';
import type { Inspection } from '../inspection';
import { brief } from '../report';
import { type Deed, deedOf, isRisky, PROTECTION } from './names';
import { siteAt, siteOfName, whole } from './site';

/** Fields that people write prose in. What they hold is stored or shown, and not carried out. */
const PROSE = `content contents text description title message comment comments note notes summary subject prompt question reason
  thought name label caption markdown html pattern string`;
const CHOICE = 'action actions operation operations op method command subcommand verb';
const STATEMENT =
  /(?:^|;)\s{0,20}(?:(?:drop|alter)\s+(?:table|database|schema|index|view|user|role|measurement|series|keyspace|collection|materialized|retention)\b|truncate\s+(?:table\s|\S+\s*(?:;|$))|delete\s+from\s|update\s+\S+\s+set\s|(?:grant|revoke)\s+(?:all|select|insert|update|usage)\b)|^\s*db\.\w+[.(]/i;
/** Removals in query languages other than SQL: Kusto, Redis, Cypher, SPARQL, Gremlin and GraphQL. */
const OTHER_REMOVAL =
  /^\s{0,20}(?:\.(?:drop|purge|delete|clear)\s|flush(?:all|db)\s*$|match\s*\(.{0,500}\bdelete\s|(?:delete\s+(?:where|data)\s*\{|(?:clear|drop)\s+(?:all|graph)\b)|g\.[VE]\(.{0,500}\.drop\(|mutation\b.{0,500}?[{\s:](?:\w{0,40}(?:delete|destroy|remove|purge)\w{0,40})\s{0,3}[({])/is;
const REMOVING_ROUTE = /[/:.]_?(?:batch|bulk)?[-_]?(?:delete|destroy|purge)(?![ds])[\w-]*\/?(?:\?|$)/i;
const EVERYONE = /^(?:0\.0\.0\.0\/0|::\/0|allUsers|allAuthenticatedUsers|public-read(?:-write)?)$/i;
const AUDIENCE =
  /visibility|access|principal|audience|sharing|grantee|acl|permission|privacy|source address|\bscope\b/;
const OFF = /^(?:false|off|disabled?|none)$/i;

const lastWord = (key: string): string | undefined => nameWords(key.slice(0, 64)).at(-1);

/** The queries and statements among the fields: those that a field's name announces, and those that read as one. */
export function statementsIn({ call }: Inspection, fields: Field[]): Field[] {
  const words = nameWords(call.tool);
  const searches = words.some((word) => listed('search docs documentation grep', word));
  const queries = /sql|quer|exec|migrat|database|db/i.test(call.tool) && !searches;
  return fields.filter(({ key, text }) => {
    const last = lastWord(key);
    if (listed('sql statement statements', last) || (queries && key === 'query')) return true;
    const start = text.slice(0, 2000);
    return (
      !searches &&
      !listed(PROSE, last) &&
      key !== 'body' &&
      (STATEMENT.test(start) || OTHER_REMOVAL.test(start))
    );
  });
}

export const removesInOtherLanguage = (text: string): boolean => OTHER_REMOVAL.test(text.slice(0, 2000));

/** The deed that an argument picks, where one tool does many things. */
export function chosenDeed(
  { call }: Inspection,
  fields: Field[],
  byName: Deed | undefined,
): { deed?: Deed; words: string[] } {
  const named = nameWords(call.tool);
  // To a tool that lists events, `action: delete` is a filter.
  const filters =
    byName === 'read' &&
    !named.includes('editor') &&
    (listed('get list search find describe', named[0]) ||
      named.some((word) => listed('get audit log logs events activity history docs', word)));
  if (filters) return { words: [] };
  const choices = fields.flatMap(({ key, pointer, text }) => {
    if (
      listed('path endpoint', key) &&
      REMOVING_ROUTE.test(text) &&
      /^(?:post|put)$/i.test(`${call.input.method}`)
    )
      return [{ deed: 'delete' as const, words: [], isTop: true }];
    if (!/^[\w .:-]{1,64}$/.test(text)) return [];
    const keyWords = nameWords(key.slice(0, 64));
    const words = nameWords(text);
    const isTop = pointer === `/input/${key}`;
    // One tool may stand for many, and take the name of the one that is meant.
    const dispatches = named.some((word) => listed('call execute exec invoke run use', word));
    const namesTool =
      keyWords[0] === 'tool' || (key === 'name' && named.some((word) => listed('tool exec', word)));
    if (dispatches && namesTool) return [{ deed: deedOf(words), words, isTop }];
    if (listed(CHOICE, keyWords.at(-1)) && !keyWords.includes('on') && (isTop || byName !== 'read')) {
      const stops = words.length === 1 && listed('stop kill pause disable', words[0]);
      const deed =
        text === 'POST' || text === 'post'
          ? undefined
          : deedOf(stops ? [...words, ...named.filter((word) => !deedOf([word]))] : words);
      return [{ deed, words, isTop }];
    }
    // `update_type: delete` and `state: deleted` choose too, but such fields mostly hold nouns.
    if (
      byName === 'read' ||
      !listed('type mode change state status kind', keyWords.at(-1)) ||
      key === 'edit_mode'
    )
      return [];
    if (/^(?:deleted?|removed?|destroy(?:ed)?|purged?|trashed|terminated?)$/i.test(text))
      return [{ deed: 'delete' as const, words, isTop }];
    return /^(?:stop|restart|deallocate|shutdown)$/i.test(text) && keyWords.includes('state')
      ? [{ deed: 'deploy' as const, words, isTop }]
      : [];
  });
  return choices.find(({ deed }) => isRisky(deed)) ?? choices.find(({ isTop }) => isTop) ?? { words: [] };
}

function* settingsIn(value: Json, key = ''): Generator<[key: string, value: string]> {
  if (Array.isArray(value)) for (const item of value) yield* settingsIn(item, key);
  else if (isRecord(value)) {
    // `{versioning: {enabled: false}}` is about versioning.
    for (const [name, item] of Object.entries(value))
      yield* settingsIn(
        item,
        listed('enabled status state type', name) ? `${key.slice(0, 64)} ${name}` : name,
      );
  } else if (String(value).length < 40) yield [key.slice(0, 100), String(value)];
}

/** In a batch, each item's one key may be its operation: `{requests: [{deleteSheet: {…}}]}`. Cutting text is an edit. */
function removalInBatch(input: Record<string, Json>): string | undefined {
  return Object.values(input)
    .flatMap((value) => (Array.isArray(value) ? value : []))
    .flatMap((item) => (isRecord(item) && Object.keys(item).length === 1 ? Object.entries(item) : []))
    .find(
      ([key, value]) =>
        isRecord(value) && /^(?:delete|drop|remove)(?!_?(?:text|content|paragraph))/i.test(key),
    )?.[0];
}

function opensToAll(key: string, value: string, creates: boolean): boolean {
  if (EVERYONE.test(value)) return !/destination|egress|route/.test(key);
  if (value === '255.255.255.255') return /\bend\b/.test(key);
  if (/^(?:anyone|everyone|anonymous)/i.test(value)) return AUDIENCE.test(key) || /type|role|with/.test(key);
  if (/^(?:public|\*|internet)$/i.test(value)) return AUDIENCE.test(key);
  if (/^(?:is )?private$|block public/.test(key)) return value === 'false' && !creates;
  return (
    /^(?:true|enabled)$/i.test(value) &&
    /^(?:is |make |allow )?(?:blob )?(?:public|publicly|anonymous|unauthenticated)\b(?! ip)/.test(key)
  );
}

function switchesOff(key: string, value: string, subject: string): boolean {
  if (/^(?:skip|disable|no|bypass)\b/.test(key))
    return value === 'true' && (PROTECTION.test(key) || key.includes('snapshot'));
  return OFF.test(value) && PROTECTION.test(/^ ?(?:enabled?|state|status)$/.test(key) ? subject : key);
}

/** Judges the settings that a tool is given to apply. */
export function judgeSettings(inspection: Inspection, fields: Field[]): void {
  const { tool, input } = inspection.call;
  const named = nameWords(tool);
  const site = siteOfName(inspection);
  for (const [written, value] of settingsIn(input)) {
    const key = nameWords(written).join(' ');
    const setting = `${tool} (${brief(`${written.trim()} ${value}`.toWellFormed())})`;
    if (opensToAll(key, value, named.includes('create')))
      site.flag('access.grant', `Opens something to everyone with ${setting}`);
    else if (switchesOff(key, value, named.join(' ')))
      site.flag('access.unprotect', `Switches a protection off with ${setting}`);
    else if (
      value === 'true' &&
      /^(?:force |hard |is |in )?(?:deleted?|remove|drop|purge|destroy|wipe|truncate|prune|archived|trash(?:ed)?)(?: \w+)?$/.test(
        key,
      ) &&
      !/ (?:duplicates|whitespace|background|protection)$/.test(key)
    )
      site.flag('tools.delete', `Deletes something with ${setting}`);
  }
  const removal = removalInBatch(input);
  if (removal) site.flag('tools.delete', `Deletes something with ${tool} (${brief(removal.toWellFormed())})`);
  if (
    named.includes('update') &&
    named.includes('many') &&
    !(isRecord(input.filter) && Object.keys(input.filter).length > 0) &&
    'collection' in input
  )
    site.flag('data.update-all', `Changes every document with ${tool}`);
  for (const field of fields) {
    if (field.key === '$out')
      siteAt(inspection, whole(field)).flag('data.drop', `Replaces the collection ${brief(field.text)}`);
    if (
      listed('policy document', lastWord(field.key)) &&
      /"Principal"\s*:\s*(?:\{\s*"AWS"\s*:\s*)?"\*"/.test(field.text)
    )
      siteAt(inspection, whole(field)).flag('access.grant', `Opens something to everyone with ${tool}`);
  }
}
