import canonicalize from 'canonicalize';
import { isRecord, type Json, type JsonObject } from '@/lib/core/json';
import type { Check } from '@/lib/wire/frames';
import { type Comparator, type Condition, type Operand, parseCondition } from './condition-grammar';

/** What a condition may read. A name is looked up in the state first; `state.` names it outright. */
export interface ConditionRoots {
  state: JsonObject | undefined;
  input?: Json;
  output?: Json;
}

const OTHER_ROOTS = ['state', 'input', 'output'] as const;

function member(value: unknown, key: string): unknown {
  if (key === 'length' && (typeof value === 'string' || Array.isArray(value))) return value.length;
  if (typeof value !== 'object' || value === null || !Object.hasOwn(value, key)) return undefined;
  return (value as Record<string, unknown>)[key];
}

function equal(left: unknown, right: unknown): boolean {
  if (typeof left !== 'object' || typeof right !== 'object') return left === right;
  return canonicalize(left) === canonicalize(right);
}

/** Nothing is coerced. Undefined means that the values cannot be compared. */
function compare(comparator: Comparator, left: unknown, right: unknown): boolean | undefined {
  if (comparator[0] === '=' || comparator[0] === '!') {
    // Only a comparison with null may ask about a missing value: a misspelt name must not pass `!==`.
    if ((left === undefined && right !== null) || (right === undefined && left !== null)) return undefined;
    return equal(left ?? null, right ?? null) === (comparator[0] === '=');
  }
  if (typeof left !== typeof right || (typeof left !== 'number' && typeof left !== 'string'))
    return undefined;
  const other = right as typeof left;
  if (left === other) return comparator.endsWith('=');
  return left < other === comparator.startsWith('<');
}

function evaluate(condition: Condition, read: (operand: Operand) => unknown): boolean | undefined {
  switch (condition.type) {
    case 'compare':
      return compare(condition.comparator, read(condition.left), read(condition.right));
    case 'flag':
      return Boolean(read(condition.operand));
    case 'not': {
      const inner = evaluate(condition.part, read);
      return inner === undefined ? undefined : !inner;
    }
    default: {
      const results = condition.parts.map((part) => evaluate(part, read));
      const decisive = condition.type === 'any';
      if (results.includes(decisive)) return decisive;
      return results.includes(undefined) ? undefined : !decisive;
    }
  }
}

function describe(value: unknown): string {
  if (value === undefined) return 'missing';
  if (Array.isArray(value)) return `a list of ${value.length}`;
  if (isRecord(value)) return 'an object';
  return typeof value === 'string' && value.length > 120
    ? `a text of ${value.length} characters`
    : JSON.stringify(value);
}

/** `shown` is what the note quotes from, where the scope itself holds secrets. */
export function checkCondition(
  condition: string,
  scope: ConditionRoots,
  shown: ConditionRoots = scope,
): Check {
  const parsed = parseCondition(condition);
  // One word, such as "reviewed", is prose unless the state knows it.
  const word =
    parsed?.type === 'flag' && parsed.operand.path.length === 1 ? parsed.operand.source : undefined;
  if (!parsed || (word !== undefined && member(scope.state, word) === undefined)) {
    return { condition, result: 'unchecked', note: 'It is prose, not a comparison.' };
  }
  const seen = new Map<string, string>();
  let needsState = false;
  const holds = evaluate(parsed, (operand) => {
    if ('literal' in operand) return operand.literal;
    const [first = '', ...rest] = operand.path;
    const root = OTHER_ROOTS.find((name) => name === first && member(scope.state, name) === undefined);
    const from = (source: ConditionRoots) =>
      rest.reduce(member, root ? source[root] : member(source.state, first));
    needsState ||= root === undefined || root === 'state';
    seen.set(operand.source, describe(from(shown)));
    return from(scope);
  });
  if (needsState && !scope.state) return { condition, result: 'unchecked', note: 'The frame has no state.' };
  const note = [...seen].map(([source, value]) => `${source} is ${value}`).join(', ');
  return { condition, result: holds ? 'passed' : 'failed', ...(note && { note }) };
}
