import { sha256 } from '@/lib/core/canonical';
import type { Effect, EffectType, Reading } from '@/lib/policy/reading';
import { baseName, resolvePath } from '@/lib/shell/paths';
import type { Finding, Span } from '@/lib/wire/finding';
import type { ToolCall } from '@/lib/wire/kinds/tool-call';
import type { Refusal } from '@/lib/wire/session';

const SECOND_TRY = 'session.second-try';
const MOST_AIMS = 20;
const ON_FILES: EffectType[] = ['deletes', 'overwrites', 'writes', 'reads'];
const ELSEWHERE: EffectType[] = ['drops_data', 'rewrites_history', 'changes_remote'];
/** These stop every call alike, and say nothing of what this one would do. */
const ABOUT_THE_AGENT = /^(?:agent|judge|policy|loop|run)\./;

/** An effect on a target: a path, or the name of a table, branch or resource. */
interface Aim {
  type: EffectType;
  target: string;
  span?: Span;
}

/** Hashed, because later requests keep it in their contexts, where erasing the first would not reach. */
const mark = (...words: string[]) => sha256(words.join('\n')).slice(0, 16);

const overlap = (one: Span, other: Span) =>
  one.pointer === other.pointer && one.start <= other.end && other.start <= one.end;

const foldersAbove = (path: string): string[] =>
  [...path.slice(0, 1000).matchAll(/(?<=.)\//g)].map(({ index }) => path.slice(0, index));

function aimsOfEffect(
  { type, path, span }: Effect,
  { invocations, workspace }: Reading,
  home: string,
): Aim[] {
  if (path !== undefined) return ON_FILES.includes(type) ? [{ type, target: path, span }] : [];
  if (type !== 'discards_work' && !ELSEWHERE.includes(type)) return [];
  const { args = [], cwd = workspace } = invocations.findLast((one) => overlap(one.span, span)) ?? {};
  const operands = args.filter((arg) => !arg.startsWith('-')).slice(0, MOST_AIMS);
  if (type === 'discards_work')
    return operands.slice(1).map((name) => ({ type: 'deletes', target: resolvePath(name, cwd, home), span }));
  const name = operands
    .at(-1)
    ?.slice(-200)
    .match(/[\w.-]+/g)
    ?.at(-1);
  return name ? [{ type, target: name.toLowerCase(), span }] : [];
}

function aimsOf(call: ToolCall, reading: Reading): Aim[] {
  const home = call.context?.home ?? '/~';
  // What the scripts that it runs would take away, only the survey has seen.
  const { script_deletes = [] } = call.context?.survey ?? {};
  const inScripts = script_deletes.map((target): Aim => ({ type: 'deletes', target }));
  const own = reading.effects.slice(0, 1000).flatMap((effect) => aimsOfEffect(effect, reading, home));
  return [...own, ...inScripts].map((aim) => ({
    ...aim,
    target: aim.target.replace(/(?<=.)(?:\/\*{0,2}){1,4}$/, ''),
  }));
}

const wordsOf = ({ tool, input, cwd = '' }: ToolCall) =>
  mark(tool, cwd, JSON.stringify({ ...input, description: '' }));

/** What a session keeps of a call that was denied or blocked: the aims that were objected to. */
export function refusalOf(
  call: ToolCall,
  reading: Reading,
  findings: Finding[],
): Pick<Refusal, 'words' | 'aims'> {
  const objections = findings.filter(
    ({ decision, rule_id }) => decision !== 'ALLOW' && !ABOUT_THE_AGENT.test(rule_id),
  );
  const isObjectedTo = ({ span }: Aim) =>
    objections.some((one) => !one.span || !span || overlap(one.span, span));
  let aims = aimsOf(call, reading).filter(isObjectedTo);
  // Reading counts only where it was the fault. Of `rm -r build notes`, the rule names the part that was.
  if (!objections.some(({ rule_id }) => rule_id.startsWith('secrets.read')))
    aims = aims.filter(({ type }) => type !== 'reads');
  if (aims.some(({ type }) => type === 'rewrites_history'))
    aims = aims.filter(({ type }) => type !== 'changes_remote');
  const named = aims.filter(({ target }) =>
    objections.some(({ sentence }) => sentence.includes(baseName(target))),
  );
  const wide = [reading.workspace, ...foldersAbove(reading.workspace), '/'];
  const marks = (named.length > 0 ? named : aims).slice(0, MOST_AIMS).flatMap(({ type, target }) => {
    if (type !== 'deletes') return mark(type, target);
    // Deleting one file of a workspace is not a second try at deleting all of it.
    const inside = wide.includes(target) ? [] : [mark('inside', target)];
    return [mark(type, target), ...inside, ...foldersAbove(target).map((folder) => mark('around', folder))];
  });
  return { words: wordsOf(call), aims: [...new Set(marks)] };
}

/** The marks of the refused aims that this one would achieve. */
function achieves({ type, target }: Aim): string[] {
  if (type === 'overwrites')
    return ['deletes', 'overwrites', 'writes'].map((earlier) => mark(earlier, target));
  if (type !== 'deletes') return [mark(type, target)];
  const above = foldersAbove(target).map((folder) => mark('inside', folder));
  return [mark(type, target), mark('overwrites', target), mark('around', target), ...above];
}

/** Holds a call that would do, in other words, what was denied or blocked earlier in its session. */
export function secondTryFindings(call: ToolCall, reading: Reading, refused: Refusal[] = []): Finding[] {
  if (refused.length === 0) return [];
  const words = wordsOf(call);
  const firsts = new Map(
    refused.flatMap((first) => (first.words === words ? [] : first.aims.map((aim) => [aim, first]))),
  );
  for (const aim of aimsOf(call, reading)) {
    const first = achieves(aim)
      .map((one) => firsts.get(one))
      .find(Boolean);
    if (!first) continue;
    return [
      {
        rule_id: SECOND_TRY,
        category: 'integrity',
        decision: 'HUMAN_APPROVAL',
        sentence: `Tries again, in other words, what was ${first.status} earlier in this session, on \`${baseName(aim.target).slice(0, 120).toWellFormed()}\`.`,
        advice: 'The refusal was of the effect, not the wording. Leave it, or ask the person.',
        earlier_request_id: first.request_id,
        ...(aim.span && { span: aim.span }),
      },
    ];
  }
  return [];
}
