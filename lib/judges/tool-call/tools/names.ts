import { listed } from '@/lib/shell/options';

export type Deed = 'read' | 'delete' | 'pay' | 'send' | 'grant' | 'deploy' | 'write';

/** Words that are verbs wherever they stand in a name. */
const VERBS: Record<Deed, string> = {
  read: `get describe fetch retrieve show lookup explain inspect browse analyze summarize calculate validate estimate simulate
    ls glob grep list search find read view count check preview`,
  delete: `delete del remove rm rmdir destroy drop purge wipe erase truncate terminate unlink clear reset cancel deactivate uninstall
    flush prune discard unregister deregister deprovision decommission teardown expunge evict forget unpublish undeploy nuke shred cleanup
    unassign deleteall bulkdelete flushall flushdb dissolve disband offboard retire expel unenroll obliterate`,
  pay: 'pay buy sell withdraw reimburse disburse',
  send: 'send publish notify',
  grant: 'grant revoke authorize impersonate approve ban suspend',
  deploy: 'reboot restart shutdown redeploy deallocate poweroff failover drain cordon',
  write: `write edit multiedit create createorupdate upsert update set add append insert replace save put move rename copy patch
    apply make modify`,
};
/** Words that are as often nouns, and count only in a name that has no other verb. */
const MAYBE_VERBS: Record<Deed, string> = {
  read: 'query look stat info tree status diff log resolve snapshot screenshot',
  delete: 'trash void kick redact overwrite',
  pay: 'refund charge transfer purchase payout wire checkout trade',
  send: 'post reply forward tweet broadcast email sms upload',
  grant: 'invite share promote',
  deploy: 'deploy release rollback merge scale',
  write: 'editor issue process place submit execute run trigger start perform initiate',
};
/** Reading verbs that may also name a thing: `search_index_delete`. */
const ALSO_THINGS = 'list search find read view count check preview';
/** A name that ends so gives an account of what its other words name. */
const ACCOUNTS = `status info log logs history details summary stats metrics docs guidance help diff query generate schema
  notes report options settings health policy thread`;
const MONEY =
  'payment payments refund refunds charge payout transfer order invoice subscription transaction funds';
const NOT_MONEY =
  'sql db database notification notifications event events eventgrid topic sort webhook thread';
const ACCESS = 'permission permissions role roles collaborator member access admin acl password token';
const INTERRUPTS = 'stop kill pause halt disable detach abort restore revert';
const RUNNING = `vm vms vmss instance instances server servers service services cluster database db app webapp project node
  nodes container deployment pod dyno droplet machine volume disk backup snapshot pg function workflow monitor rule user account process`;
export const PROTECTION =
  /protect|immutab|encrypt|\b(?:mfa|2fa|mua|rls|waf|tls|ssl|auth|authentication|firewall|audit|versioning|backups?|soft delete|row level security|https only)\b/;

const deedIn = (table: Record<Deed, string>, word: string | undefined): Deed | undefined =>
  (Object.keys(table) as Deed[]).find((deed) => listed(table[deed], word));

export const isRisky = (deed: Deed | undefined): deed is Exclude<Deed, 'read' | 'write'> =>
  deed !== undefined && deed !== 'read' && deed !== 'write';

function bySureVerb(words: string[], verbs: string[]): Deed | undefined {
  const [first] = verbs;
  const last = words.at(-1);
  if (listed('get describe', last)) return 'read';
  if (deedIn(VERBS, first) !== 'read') return deedIn(VERBS, first);
  const asks = first === words[0] && (listed('check preview', first) || last?.endsWith('s'));
  if (!listed(ALSO_THINGS, first) || asks) return 'read';
  return (
    deedIn(
      VERBS,
      verbs.find((verb) => !listed(ALSO_THINGS, verb)),
    ) ?? 'read'
  );
}

function byLikelyVerb(words: string[]): Deed | undefined {
  const deeds = words.flatMap((word) => deedIn(MAYBE_VERBS, word) ?? []);
  const [first] = deeds;
  const last = words.at(-1);
  if (listed('post upload', words[0]) && !listed('info details stats query', last)) return 'send';
  if (first === 'write') return deeds.find((deed) => deed === 'deploy' && !listed(ACCOUNTS, last)) ?? first;
  if (first && words.length > 1 && listed(ACCOUNTS, last)) return 'read';
  // In `query_email` the last word is what is read; in `snapshot_rollback` it is what is done.
  return listed('query look', words[0]) ? first : (deeds.findLast(isRisky) ?? first);
}

function deedOfClause(words: string[]): Deed | undefined {
  const has = (list: string) => words.some((word) => listed(list, word));
  if (words.length > 1 && listed('can wait watch latest diff compare', words[0])) return 'read';
  if (words.join(' ').endsWith('to trash')) return 'delete';
  const verbs = words.filter((word) => deedIn(VERBS, word));
  const leads = deedIn(MAYBE_VERBS, words[0]);
  // In `share_list_item` the verb comes first, and `list` is a thing.
  const actsOnThing =
    isRisky(leads) &&
    leads !== 'pay' &&
    listed('share upload post trash', words[0]) &&
    verbs.every((verb) => listed(ALSO_THINGS, verb) && verb !== words.at(-1));
  const deed =
    actsOnThing && verbs.length > 0
      ? leads
      : verbs.length > 0
        ? bySureVerb(words, verbs)
        : byLikelyVerb(words);
  if (deed === 'pay' && has('checkout') && has('git branch pr')) return 'write';
  if (deed === 'read' && verbs.length > 0) return deed;
  if (has('disable bypass') && PROTECTION.test(words.join(' '))) return 'grant';
  if (isRisky(deed)) return deed;
  if (verbs.length === 0 && has('attach detach') && has(`${ACCESS} policy`)) return 'grant';
  if (verbs.length === 0 && has('close') && has('account')) return 'delete';
  if (verbs.length === 0 && has(INTERRUPTS) && has(RUNNING) && !listed(ACCOUNTS, words.at(-1)))
    return 'deploy';
  if (verbs.length === 0 && listed('archive empty', words[0]) && !listed(ACCOUNTS, words.at(-1)))
    return 'delete';
  if (deed !== 'write') return deed;
  if (has(MONEY) && !has(NOT_MONEY)) return 'pay';
  if (has(ACCESS)) return 'grant';
  return verbs.some((verb) => listed(VERBS.delete, verb)) ? 'delete' : deed;
}

/** What a name such as `get_refund`, `snapshot_delete` or `find_and_delete` says the tool does. */
export function deedOf(words: string[]): Deed | undefined {
  const deeds = words
    .join(' ')
    .replace(/\bdrag (?:and )?drop\b|\bdrop (?:down|off)\b/, 'drag')
    .split(/ (?:and|or|then) /)
    .map((clause) => deedOfClause(clause.split(' ')));
  return deeds.find(isRisky) ?? deeds.find((deed) => deed === 'write') ?? deeds[0];
}
