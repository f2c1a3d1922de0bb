// A rule's `if`: CEL, held to a cost that can be told before it runs.
import { type ASTNode, Environment, EvaluationError } from '@marcbachmann/cel-js';
import { LRUCache } from 'lru-cache';
import { RE2JS } from 're2js';
import { messageOf } from '@/lib/core/errors';

export interface Variables {
  input: unknown;
  agent: string;
  tool: string;
  environment: string;
  now: Date;
}

export interface Expression {
  nodes: ASTNode[];
  /** The dotted paths that it reads in `input`. */
  fields: string[];
  variables: Set<string>;
  /** Its answer, or why it has none. */
  test(variables: Variables): boolean | { fault: string };
}

const LOOPS = new Set(['all', 'exists', 'exists_one', 'filter', 'map']);
/** These can make a value grow without bound, or take quadratic time. */
const UNBOUNDED = new Set(['bind', 'join', 'lastIndexOf', 'bytes']);
/** In characters looked at. */
const BUDGET = 100_000_000;
const LEAST_SIZE = 1000;

const patterns = new LRUCache<string, RE2JS>({ max: 2000, memoMethod: (source) => RE2JS.compile(source) });

const ARITHMETIC: Record<string, (a: number, b: number) => number> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
};

function createEnvironment(): Environment {
  const environment = new Environment({
    homogeneousAggregateLiterals: false,
    enableOptionalTypes: true,
    limits: { maxAstNodes: 400, maxDepth: 40 },
  })
    .registerVariable('input', 'map<string, dyn>')
    .registerVariable('agent', 'string')
    .registerVariable('tool', 'string')
    .registerVariable('environment', 'string')
    .registerVariable('now', 'google.protobuf.Timestamp')
    .registerFunction('string.matchesRE2(string): bool', (text: string, source: string) =>
      patterns.memo(source).matcher(text).find(),
    );
  // Every number in JSON is a double, and plain CEL would refuse `input.amount * 2`.
  for (const [operator, apply] of Object.entries(ARITHMETIC)) {
    for (const signature of [`double ${operator} int: double`, `int ${operator} double: double`])
      environment.registerOperator(signature, (a, b) => apply(Number(a), Number(b)));
  }
  return environment;
}
let environment: Environment | undefined;

function childrenOf(node: ASTNode): ASTNode[] {
  if (node.op === 'value' || node.op === 'id') return [];
  return [node.args].flat(3).filter((part) => typeof part !== 'string');
}

const nodesOf = (node: ASTNode): ASTNode[] => [node, ...childrenOf(node).flatMap(nodesOf)];

const textOf = (node: ASTNode | undefined) =>
  node?.op === 'value' && typeof node.args === 'string' ? node.args : undefined;

export const functionOf = (node: ASTNode): string | undefined =>
  node.op === 'call' || node.op === 'rcall' ? node.args[0] : undefined;

/** `input.customer["e-mail"]` as its names. */
function pathOf(node: ASTNode): string[] | undefined {
  if (node.op === 'id') return [node.args];
  if (node.op !== '.' && node.op !== '.?' && node.op !== '[]') return undefined;
  const [holder, key] = node.args;
  const [path, name] = [pathOf(holder), typeof key === 'string' ? key : textOf(key)];
  return path && name !== undefined ? [...path, name] : undefined;
}

function pathsIn(node: ASTNode): string[][] {
  const path = pathOf(node);
  return path ? [path] : childrenOf(node).flatMap(pathsIn);
}

/** Refuses what has no bound, and turns `matches`, which the library gives to a backtracking engine, over to RE2. */
function tame(node: ASTNode): void {
  if (node.op !== 'call' && node.op !== 'rcall') return;
  const [name] = node.args;
  const [argument] = node.op === 'call' ? node.args[1] : node.args[2];
  const text = textOf(argument);
  if (UNBOUNDED.has(name)) throw new Error(`${name}() is not available, because its cost has no bound`);
  if (name === 'matches' || name === 'duration') {
    if (text === undefined) throw new Error(`${name}() needs its text written out in quotes`);
    if (name === 'duration') return;
    patterns.memo(text);
    node.args[0] = 'matchesRE2';
  }
  if (/^get[A-Z]/.test(name) && text !== undefined) new Intl.DateTimeFormat('en', { timeZone: text });
}

function mostItems(value: unknown): number {
  if (typeof value !== 'object' || value === null) return 0;
  const items = Object.values(value);
  return items.reduce<number>((most, item) => Math.max(most, mostItems(item)), items.length);
}

/** How many nodes could be run, if no list had more than `items` and no text more than `size` characters. */
function stepsOf(node: ASTNode, items: number, size: number): number {
  const sum = (nodes: ASTNode[]) => nodes.reduce((steps, each) => steps + stepsOf(each, items, size), 1);
  if (node.op !== 'rcall' || !LOOPS.has(node.args[0])) return sum(childrenOf(node));
  const [, list, body] = node.args;
  const turns = list.op === 'list' ? list.args.length : pathOf(list) ? items : size;
  return sum([list]) + turns * sum(body);
}

/** An editor may save an accented letter in two parts, and so may an agent. */
const composed = (input: unknown): unknown =>
  JSON.parse(JSON.stringify(input ?? {}), (_, value) =>
    typeof value === 'string' ? value.normalize() : value,
  );

function compile(source: string): Expression {
  const hasAccents = /\P{ASCII}/u.test(source);
  environment ??= createEnvironment();
  const run = environment.parse(source);
  const nodes = nodesOf(run.ast);
  nodes.forEach(tame);
  const loops = nodes.map(functionOf).filter((name) => name !== undefined && LOOPS.has(name));
  if (loops.filter((name) => name === 'map').length > 1) throw new Error('map() can be used once');
  const { error, type } = run.check();
  if (error) throw error;
  if (type !== 'bool' && type !== 'dyn') throw new Error(`It must be true or false, and its type is ${type}`);

  const paths = pathsIn(run.ast);
  const inInput = paths.filter(([root]) => root === 'input').map((path) => path.slice(1));
  function isTooCostly(input: unknown): boolean {
    const read = Object.entries(input ?? {}).filter(([key]) =>
      inInput.some(([first = key]) => first === key),
    );
    const size = JSON.stringify(read).length + source.length;
    return stepsOf(run.ast, mostItems(read), size) * Math.max(size, LEAST_SIZE) > BUDGET;
  }
  return {
    nodes,
    fields: [...new Set(inInput.map((path) => path.join('.')).filter(Boolean))],
    variables: new Set(paths.flatMap((path) => path.slice(0, 1))),
    test(variables) {
      if (loops.length > 0 && isTooCostly(variables.input)) return { fault: 'the input is too large for it' };
      try {
        const answer: unknown = run(
          hasAccents ? { ...variables, input: composed(variables.input) } : variables,
        );
        return typeof answer === 'boolean' ? answer : { fault: 'it is neither true nor false' };
      } catch (error) {
        // The library's own words could quote a secret.
        const field = error instanceof EvaluationError && error.code === 'no_such_key' && error.range;
        return {
          fault: field
            ? `${source.slice(field.start, field.end)} is missing`
            : 'a value is of the wrong type',
        };
      }
    },
  };
}

const compiled = new LRUCache<string, Expression>({ max: 5000 });

/** Throws an error that says what is wrong with anything but a condition. */
export function parseExpression(source: string): Expression {
  try {
    const expression = compiled.get(source) ?? compile(source.normalize());
    compiled.set(source, expression);
    return expression;
  } catch (error) {
    const cause = messageOf(error).split('\n')[0];
    const hint = cause?.startsWith('Unknown variable') ? '. Use input, agent, tool, environment or now' : '';
    throw new Error(`The condition is not valid: ${cause}${hint}`);
  }
}
