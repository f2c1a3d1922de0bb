// An index of a list of rules, so that a call is matched against the few that it could fit.
import { baseName, segmentsOf, wordsOf } from './patterns';
import { listOf, type Rule } from './schema';
import { foldersOf, type Subject, toolNames } from './subject';

const ALWAYS = '';
const ANY_PATH = 'path';
const isLiteral = (text: string) => !text.includes('*');
const endingOf = (name: string) => /\.[^.*]+$/.exec(name)?.[0];

function commandKeys(pattern: string): string[] | undefined {
  const [program = '*', ...words] = wordsOf(pattern.toLowerCase());
  if (!isLiteral(program) || /[|;>&]/.test(pattern)) return undefined;
  // Many rules share a program, so a plain word of the pattern narrows them further.
  const word = words.findLast((each) => /^\w[\w./:-]*$/.test(each));
  return [`program ${baseName(program)} ${word ?? ''}`];
}

function pathKeys(glob: string): string[] | undefined {
  const segments = segmentsOf(glob.toLowerCase()).filter((segment) => segment !== '~');
  const name = segments.findLast(isLiteral);
  const ending = endingOf(segments.at(-1) ?? '');
  const own = name ? `name ${name}` : ending && `ending ${ending}`;
  if (!own) return undefined;
  // Deleting a folder above the match counts too.
  const above = segments.slice(0, segments.includes('**') ? segments.indexOf('**') : undefined);
  return [own, ANY_PATH, ...above.map((segment) => `above ${isLiteral(segment) ? segment : '*'}`)];
}

const nameKeys = (sort: string) => (name: string) =>
  isLiteral(name) ? [`${sort} ${name.toLowerCase()}`] : undefined;

/** A call that the rule matches has at least one of these. */
function keysOfRule(rule: Rule): string[] {
  const conditions = [
    listOf(rule.command).map(commandKeys),
    listOf(rule.path).map(pathKeys),
    listOf(rule.tool).map(nameKeys('tool')),
    listOf(rule.agent).map(nameKeys('agent')),
  ];
  const usable = conditions.find((keys) => keys.length > 0 && keys.every(Boolean));
  return usable?.flatMap((keys) => keys ?? []) ?? [ALWAYS];
}

function keysOfSubject(subject: Subject): Set<string> {
  const keys = new Set([ALWAYS, `agent ${subject.agent.toLowerCase()}`]);
  for (const tool of toolNames(subject, false)) keys.add(`tool ${tool.toLowerCase()}`);
  for (const { program, args } of subject.reading?.invocations ?? []) {
    const name = baseName(program).toLowerCase();
    for (const word of ['', ...args.join(' ').toLowerCase().split(/[\s=]/)])
      keys.add(`program ${name} ${word}`);
  }
  const { workspace, home = '' } = foldersOf(subject);
  const roots = segmentsOf(`${workspace}/${home}`.toLowerCase());
  for (const { path, type } of subject.reading?.effects ?? []) {
    if (path === undefined) continue;
    const segments = segmentsOf(path.toLowerCase());
    for (const segment of segments) keys.add(`name ${segment}`).add(`ending ${endingOf(segment)}`);
    if (type !== 'deletes') continue;
    const last = segments.at(-1) ?? '*';
    keys.add(!isLiteral(last) || roots.includes(last) ? ANY_PATH : `above ${last}`).add('above *');
  }
  return keys;
}

const indexes = new WeakMap<Rule[], Map<string, number[]>>();

function indexOf(rules: Rule[]): Map<string, number[]> {
  const known = indexes.get(rules);
  if (known) return known;
  const index = new Map<string, number[]>();
  for (const [position, rule] of rules.entries()) {
    for (const key of keysOfRule(rule).map((each) => each.normalize())) {
      const positions = index.get(key) ?? [];
      positions.push(position);
      index.set(key, positions);
    }
  }
  indexes.set(rules, index);
  return index;
}

/** The rules that could match, in their order. */
export function candidatesFor(rules: Rule[], subject: Subject): Rule[] {
  if (rules.length === 0) return rules;
  const index = indexOf(rules);
  const positions = new Set([...keysOfSubject(subject)].flatMap((key) => index.get(key.normalize()) ?? []));
  return [...positions].sort((a, b) => a - b).flatMap((position) => rules[position] ?? []);
}
