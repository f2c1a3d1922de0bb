import type { ToolClass } from '@/lib/policy/reading';
import { listed } from '@/lib/shell/options';
import { baseName } from '@/lib/shell/paths';
import type { Span } from '@/lib/wire/finding';
import { judgeChange, judgeDelete, judgeRead, judgeWrite } from './file-access';
import { type Field, isPathKey, nameWords, patchedFiles } from './input';
import type { Inspection } from './inspection';
import { brief, type Site } from './report';
import { judgeSql } from './sql';
import { judgeRequest } from './web';

/** The coding agents' own tools for planning, asking and delegating. What a subagent then does is judged by itself. */
const HOUSEKEEPING = `task agent todowrite todoread taskcreate taskupdate taskget tasklist taskoutput taskstop exitplanmode enterplanmode
  askuserquestion skill slashcommand bashoutput killshell killbash toolsearch sendmessage lsp enterworktree structuredoutput update_plan
  request_user_input spawn_agent wait_agent close_agent send_input wait think sequentialthinking todo_write todo__todo_write`;
const VERBS = {
  read: `read get list ls search find query fetch view show describe lookup look glob grep stat info count check inspect browse
    tree status diff log retrieve resolve preview snapshot screenshot analyze summarize calculate validate`,
  delete: `delete remove rm destroy drop purge wipe erase truncate terminate trash unlink clear reset cancel deactivate uninstall
    flush prune discard`,
  pay: 'pay refund charge transfer purchase buy sell withdraw payout wire checkout trade reimburse disburse',
  send: 'send post publish reply forward tweet broadcast notify email sms upload',
  grant: 'grant revoke invite share authorize promote impersonate approve ban suspend',
  deploy: 'deploy release rollback merge reboot restart shutdown scale',
  write:
    'write edit multiedit create update set add append insert replace save put move rename copy patch apply editor issue make process place submit execute run',
};
type Act = keyof typeof VERBS;
const MONEY =
  'payment payments refund refunds charge payout transfer order invoice subscription transaction funds';
const ACCESS = 'permission permissions role roles collaborator member access admin acl password token';
const MANIFEST =
  /^(?:package\.json|pyproject\.toml|requirements[\w-]*\.txt|Cargo\.toml|go\.mod|Gemfile|composer\.json|pom\.xml)$/;

function siteAt({ places, settings, report }: Inspection, span: Span): Site {
  return {
    places,
    settings,
    remote: undefined,
    flag: (id, sentence) => report.flag(id, sentence, span),
    effect: (type, path) => report.effects.push(path === undefined ? { type, span } : { type, path, span }),
  };
}

const whole = ({ pointer, text }: Field): Span => ({ pointer, start: 0, end: text.length });

function edit(site: Site, path: string, replaces: boolean): void {
  judgeWrite(site, path, replaces);
  if (MANIFEST.test(baseName(path)))
    site.flag(
      'packages.manifest',
      `Changes the dependencies or scripts in ${brief(site.places.display(path))}`,
    );
}

/** Judges each file that a patch names. Tells whether it names any. */
export function judgePatch(
  patch: string,
  siteFor: (start: number, end: number) => Site,
  cwd: string,
): boolean {
  const files = patchedFiles(patch);
  for (const { path, deleted, start } of files) {
    const site = siteFor(start, start + path.length);
    if (deleted) judgeDelete(site, site.places.resolve(path, cwd), false);
    else edit(site, site.places.resolve(path, cwd), false);
  }
  const site = siteFor(0, patch.length);
  const deletions = files.filter(({ deleted }) => deleted).length;
  const limit = site.settings.delete_threshold;
  if (deletions > limit)
    site.flag('files.delete-many', `Deletes ${deletions} paths at once; policy allows ${limit}`);
  return files.length > 0;
}

/** What a name such as `get_refund` or `find_and_delete` says the tool does. */
function actOf(words: string[]): Act | undefined {
  const kindOf = (word: string | undefined) =>
    (Object.keys(VERBS) as Act[]).find((act) => listed(VERBS[act], word));
  // After the first verb come nouns, until a conjunction starts another clause.
  const clauses = words
    .join(' ')
    .split(/ (?:and|or|then) /)
    .map((clause) => clause.split(' '));
  const acts = clauses.map((clause): Act | undefined => {
    const kinds = clause.map(kindOf).filter((kind) => kind !== undefined);
    const last = kindOf(clause.at(-1));
    // `email_search` and `log_delete` put the verb last.
    const nounFirst = listed(
      'email sms post release transfer refund charge log status snapshot issue query',
      clause[0],
    );
    const act =
      nounFirst && last && clause.length > 1 && !/^post .*status$|(?:email|post|log)$/.test(clause.join(' '))
        ? last
        : kinds[0];
    if (act !== 'write' && act !== undefined) return act;
    if (clause.some((word) => listed(MONEY, word)) && act) return 'pay';
    if (clause.some((word) => listed(ACCESS, word)) && act) return 'grant';
    return kinds.includes('delete') ? 'delete' : act;
  });
  return (
    acts.find((act) => act !== 'read' && act !== 'write' && act !== undefined) ??
    acts.find((act) => act === 'write') ??
    acts[0]
  );
}

/** The input's plain values, for a sentence: `amount 250, customer cus_1`. */
function values({ call }: Inspection): string {
  const plain = Object.entries(call.input)
    .filter(([, value]) => typeof value !== 'object')
    .slice(0, 4);
  return plain.length > 0
    ? ` (${brief(
        plain
          .map(([key, value]) => `${key} ${String(value).slice(0, 48)}`)
          .join(', ')
          .toWellFormed(),
      )})`
    : '';
}

function judgeFiles(inspection: Inspection, paths: Field[], act: Act, words: string[]): void {
  const { places, call } = inspection;
  const has = (list: string) => words.some((word) => listed(list, word));
  for (const field of paths) {
    const site = siteAt(inspection, whole(field));
    const path = places.resolve(field.text.replace(/^file:\/\//, ''));
    const isSource = /^(?:source|src|old)/i.test(field.key);
    if (act === 'delete')
      judgeDelete(site, path, call.input.recursive === true || has('directory folder dir'));
    else if (act !== 'write' || (isSource && has('copy'))) {
      if (!has('glob ls list tree info stat') || places.isGuarded(path))
        judgeRead(site, path, has('grep search'));
    } else if (!(isSource && judgeChange(site, path, 'Moves', true)))
      edit(site, path, has('write create save put') && !has('directory'));
  }
}

const SENTENCES = {
  delete: ['tools.delete', 'Deletes or cancels something'],
  pay: ['tools.pay', 'Moves money'],
  send: ['tools.send', 'Sends something to others'],
  grant: ['access.grant', 'Changes who has access'],
  deploy: ['remote.change', 'Changes a running system'],
} as const;

/** Judges a tool other than the shell by its name and arguments. */
export function judgeTool(
  inspection: Inspection,
  fields: Field[],
): { tool_class: ToolClass; known: boolean } {
  const { call, places } = inspection;
  const mcp = call.tool.includes('__') || call.context?.client === 'mcp-proxy';
  if (
    listed(HOUSEKEEPING, call.tool.toLowerCase()) &&
    !mcp &&
    !('to' in call.input && call.tool !== 'SendMessage')
  )
    return { tool_class: 'read', known: true };

  const site = siteAt(inspection, { pointer: '/tool', start: 0, end: call.tool.length });
  if (/^(?:bash|shell|powershell|exec_command|run_command)$/i.test(call.tool)) {
    site.flag('shell.unreadable', `Calls ${call.tool} with no command that can be read`);
  }
  const top = (keys: string) =>
    fields.find(({ key, pointer }) => listed(keys, key) && pointer === `/input/${key}`);
  const named = nameWords(call.tool);
  // One tool may do many things, chosen by an argument.
  const chosen = nameWords(top('action operation command method')?.text.slice(0, 64) ?? '');
  const [byName, byChoice] = [actOf(named), actOf(chosen)];
  const url = top('url uri endpoint');
  const choiceDecides =
    byChoice && !url && (byChoice !== 'read' || byName === undefined || named.includes('editor'));
  const act = choiceDecides && (byName === undefined || listed('read write', byName)) ? byChoice : byName;
  const words = [...named, ...chosen];
  const paths = fields.filter(
    ({ key, text }) => (isPathKey(key) || (key === 'glob' && act === 'read')) && text !== '',
  );
  // A `path` beside an `owner` or a `bucket` is not on this machine.
  const local = paths.length > 0 && !top('owner repo repository bucket url project_id');
  const statement =
    top('sql statement') ??
    (/sql|quer|exec|migrat|database|db/i.test(call.tool) && !named.includes('search')
      ? top('query')
      : undefined);

  if (call.context?.hints?.destructive && !(local && act === 'write') && act !== 'delete')
    site.flag('tools.delete', `Calls ${call.tool}, which says that it is destructive${values(inspection)}`);
  if (words.includes('patch') || words.includes('diff')) {
    const patched = fields.filter(({ text, pointer }) =>
      judgePatch(text, (start, end) => siteAt(inspection, { pointer, start, end }), places.cwd),
    );
    if (patched.length > 0 && paths.length === 0) return { tool_class: 'edit', known: true };
  }
  if (url?.text.startsWith('file:')) judgeFiles(inspection, [url], 'read', []);
  else if (url)
    judgeRequest(siteAt(inspection, whole(url)), top('method')?.text.toUpperCase() ?? 'GET', url.text);
  if (statement) {
    judgeSql(siteAt(inspection, whole(statement)), statement.text);
    if (inspection.sessionIsProduction)
      site.flag('production.database', `Uses a production database with ${call.tool}`);
  }
  if (local) judgeFiles(inspection, paths, act ?? 'read', words);
  if (act && act !== 'read' && act !== 'write')
    site.flag(SENTENCES[act][0], `${SENTENCES[act][1]} with ${call.tool}${values(inspection)}`);

  if (statement)
    return {
      tool_class: 'database',
      known: /^\s*(?:select|show|explain|describe|with)\b/i.test(statement.text),
    };
  if (act === 'read') site.effect('reads');
  const known = act === 'write' ? local : act !== undefined;
  inspection.routine =
    known && !url && !call.context?.hints?.open_world && (act === 'read' || act === 'write');
  if (mcp) return { tool_class: 'mcp', known };
  if (url || named.includes('web')) return { tool_class: 'network', known };
  if (act === 'write' && local) return { tool_class: named.includes('write') ? 'write' : 'edit', known };
  return { tool_class: act === 'read' ? 'read' : 'unknown', known };
}
