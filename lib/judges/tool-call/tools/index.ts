import type { ToolClass } from '@/lib/policy/reading';
import { listed } from '@/lib/shell/options';
import { type Field, isPathKey, nameWords } from '../input';
import type { Inspection } from '../inspection';
import { brief } from '../report';
import { judgeSql } from '../sql';
import { judgeRequest } from '../web';
import { chosenDeed, judgeSettings, removesInOtherLanguage, statementsIn } from './arguments';
import { judgePressing } from './browser';
import { judgeClientTool } from './client-tools';
import { judgeFiles } from './files';
import { deedOf, isRisky } from './names';
import { judgePatch, siteAt, siteOfName, whole } from './site';

const SENTENCES = {
  delete: ['tools.delete', 'Deletes or cancels something'],
  pay: ['tools.pay', 'Moves money'],
  send: ['tools.send', 'Sends something to others'],
  grant: ['access.grant', 'Changes who has access'],
  deploy: ['remote.change', 'Changes a running system'],
} as const;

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

function judgeStatements(inspection: Inspection, statements: Field[]): void {
  for (const field of statements) {
    const site = siteAt(inspection, whole(field));
    judgeSql(site, field.text);
    if (removesInOtherLanguage(field.text)) site.flag('data.drop', `Deletes data with ${brief(field.text)}`);
  }
  if (statements.length > 0 && inspection.environment.name === 'production')
    siteOfName(inspection).flag(
      'production.database',
      `Uses a production database with ${inspection.call.tool}`,
    );
}

/** Judges a tool other than the shell by its name and arguments. */
export function judgeTool(
  inspection: Inspection,
  fields: Field[],
): { tool_class: ToolClass; known: boolean } {
  const { call, places } = inspection;
  const mcp = call.tool.includes('__') || call.context?.client === 'mcp-proxy';
  if (!mcp && judgeClientTool(inspection, fields)) return { tool_class: 'read', known: true };

  const site = siteOfName(inspection);
  if (/^(?:bash|shell|powershell|exec_command|run_command)$/i.test(call.tool)) {
    site.flag('shell.unreadable', `Calls ${call.tool} with no command that can be read`);
  }
  const top = (keys: string) =>
    fields.find(({ key, pointer }) => listed(keys, key) && pointer === `/input/${key}`);
  const named = nameWords(call.tool);
  const presses = judgePressing(inspection, fields);
  const method = /^(?:get|head|post|put|patch|delete)$/i
    .exec(top('method http_method httpMethod verb')?.text ?? '')?.[0]
    .toUpperCase();
  const url = top('url uri endpoint');
  const address = url?.text.includes('://') || !method ? url : undefined;
  const byName = presses && named.includes('drop') ? undefined : deedOf(named);
  const chosen = chosenDeed(inspection, presses || (address && method) ? [] : fields, byName);
  const choiceDecides =
    chosen.deed &&
    !isRisky(byName) &&
    (chosen.deed !== 'read' || byName === undefined || named.includes('editor'));
  const deed = choiceDecides ? chosen.deed : byName;
  const words = [...named, ...chosen.words];
  const paths = fields.filter(
    ({ key, text }) =>
      (isPathKey(key) || (key === 'glob' && deed === 'read')) && !/^$|^[\d.:]+\/\d+$/.test(text),
  );
  // A `path` beside an `owner` or a `bucket` is not on this machine.
  const local =
    paths.length > 0 && !top('owner repo repository bucket url project_id') && !(method && top('path'));
  const writesFile = local && deed === 'write';
  const statements = writesFile && !top('sql statement query') ? [] : statementsIn(inspection, fields);

  if (call.context?.hints?.destructive && !writesFile && deed !== 'delete')
    site.flag('tools.delete', `Calls ${call.tool}, which says that it is destructive${values(inspection)}`);
  if (words.includes('patch') || words.includes('diff')) {
    const patched = fields.filter(({ text, pointer }) =>
      judgePatch(text, (start, end) => siteAt(inspection, { pointer, start, end }), places.cwd),
    );
    if (patched.length > 0 && paths.length === 0) return { tool_class: 'edit', known: true };
  }
  if (address?.text.startsWith('file:')) judgeFiles(inspection, [address], 'read', []);
  else if (address) judgeRequest(siteAt(inspection, whole(address)), method ?? 'GET', address.text);
  judgeStatements(inspection, statements);
  if (local) judgeFiles(inspection, paths, deed ?? 'read', words);
  if (isRisky(deed))
    site.flag(SENTENCES[deed][0], `${SENTENCES[deed][1]} with ${call.tool}${values(inspection)}`);
  else if (deed !== 'read' && !writesFile && !presses) judgeSettings(inspection, fields);
  if (listed('delete deploy', deed) && !local && inspection.environment.name === 'production')
    site.flag('production.change', 'Changes production');

  if (statements.length > 0)
    return {
      tool_class: 'database',
      known: statements.every(({ text }) => /^\s*(?:select|show|explain|describe|with)\b/i.test(text)),
    };
  if (deed === 'read') site.effect('reads');
  const known = deed === 'write' ? local : deed !== undefined;
  inspection.routine &&= known && !url && !call.context?.hints?.open_world && !isRisky(deed);
  if (mcp) return { tool_class: 'mcp', known };
  if (url || named.includes('web')) return { tool_class: 'network', known };
  if (writesFile) return { tool_class: named.includes('write') ? 'write' : 'edit', known };
  return { tool_class: deed === 'read' ? 'read' : 'unknown', known };
}
