import {
  type AndOr,
  type Assignment,
  type Case,
  type Command as CommandNode,
  type CompoundList,
  type For,
  type Function as FunctionNode,
  type ParsedScript,
  type PipelineNode,
  parse,
  type Redirection,
  type Select,
  type Statement,
} from 'unbash';
import { Expander } from './expand';
import { hasHole } from './holes';
import { listed } from './options';
import { globMatches, resolvePath } from './paths';
import { type Call, Runner } from './run';
import { inPlace, perhaps, type Scope, subshell } from './scope';
import type { Redirect, Word } from './types';
import { readWindows } from './windows';

// Each function here reads one construct and returns what it would print, with holes for what is unknown.

type Node = PipelineNode | AndOr | CompoundList | Statement;

const PARSER_DEPTH = 256;

const expander = new Expander(readParsed);

export const runner: Runner = new Runner((text, dialect, scope) =>
  dialect === 'posix' ? readText(text, scope) : readWindows(text, dialect, scope, runner),
);

function readText(text: string, scope: Scope): string {
  // The parser goes over the text once for each level of nested substitution, and cannot be interrupted.
  const levels = text.split(/[$<>][({]/, PARSER_DEPTH).length;
  scope.session.spend((levels * text.length) / 8);
  return readParsed(parse(text), scope);
}

function readParsed(script: ParsedScript, scope: Scope): string {
  const output = readAll(script.commands, scope);
  const [error] = script.errors ?? [];
  if (error) {
    const range = scope.locate(Math.min(error.pos, Math.max(script.end - 1, 0)), script.end);
    scope.session.problems.push({ kind: 'syntax', message: error.message, range });
  }
  return output;
}

const readAll = (nodes: readonly Node[], scope: Scope): string =>
  nodes.map((node) => read(node, scope)).join('');

function read(node: Node, scope: Scope): string {
  switch (node.type) {
    case 'Statement':
      return read(node.command, node.background ? subshell(scope, { forked: true }) : scope);
    case 'CompoundList':
      return scope.session.nested(() => readAll(node.commands, scope));
    case 'Command':
      return readCommand(node, scope);
    case 'AndOr':
      return readChain(node, scope);
    case 'Pipeline': {
      if (node.commands.length < 2) return readAll(node.commands, scope);
      let stdin = scope.stdin;
      for (const [i, stage] of node.commands.entries()) {
        const captured = scope.captured || i < node.commands.length - 1;
        stdin = read(stage, subshell(scope, { stdin, captured, forked: true }));
      }
      return stdin ?? '';
    }
    case 'Subshell':
    case 'Coproc':
      return read(node.body, subshell(scope));
    case 'BraceGroup':
      return read(node.body, scope);
    case 'Redirected': {
      const { redirects, stdin } = readRedirects(node.redirects, scope);
      const output = inPlace(scope, { stdin }, (inner) => read(node.command, inner));
      return runner.redirect(output, redirects, scope.locate(node.pos, node.end), scope);
    }
    case 'If': {
      let output = '';
      for (const arm of [node, ...node.elif]) {
        output += read(arm.clause, scope);
        const holds = comparison(arm.clause, scope);
        if (holds !== false) output += perhaps(scope, (branch) => read(arm.then, branch));
        if (holds) return output;
      }
      const otherwise = node.else;
      return output + (otherwise ? perhaps(scope, (branch) => read(otherwise, branch)) : '');
    }
    case 'Case':
      return readCase(node, scope);
    case 'While':
      return read(node.clause, scope) + perhaps(scope, (branch) => read(node.body, branch));
    case 'For':
    case 'Select':
      return readLoop(node, scope);
    case 'ArithmeticFor':
      for (const part of [node.initialize, node.test, node.update]) {
        if (part) expander.scan({ ...node, type: 'ArithmeticGroup', expression: part }, scope);
      }
      return perhaps(scope, (branch) => read(node.body, branch));
    case 'Function':
      define(node, scope);
      return '';
    case 'TestCommand':
    case 'ArithmeticCommand':
      expander.scan(node, scope);
      return '';
  }
}

/** In a file, the arguments choose the branch. On a command line every branch was written to be run. */
const isFromArguments = (text: string, scope: Scope): boolean =>
  scope.session.surroundings.open !== undefined &&
  !hasHole(text) &&
  scope.variables.get('@')?.includes(text) === true;

/** Whether a clause such as `[ "$1" = deploy ]` holds, where that is certain. */
function comparison({ commands }: CompoundList, scope: Scope): boolean | undefined {
  const test = commands.length === 1 && scope.session.surroundings.open ? commands[0]?.command : undefined;
  let words: string[] = [];
  if (test?.type === 'TestCommand' && test.expression.type === 'TestBinary') {
    const { left, operator, right } = test.expression;
    words = [expander.text(left, scope), operator, expander.text(right, scope)];
  } else if (test?.type === 'Command' && listed('[ test', test.name?.value))
    words = scope.session.commands.at(-1)?.args.filter((arg) => arg !== ']') ?? [];
  const [left = '', operator, right = ''] = words;
  if (words.length !== 3 || !listed('= == !=', operator) || !/^[\w:-]+$/.test(right)) return undefined;
  return isFromArguments(left, scope) ? (left === right) === (operator !== '!=') : undefined;
}

function readCase(node: Case, scope: Scope): string {
  const subject = expander.text(node.word, scope);
  const known =
    isFromArguments(subject, scope) && node.items.every(({ terminator = ';;' }) => terminator === ';;');
  let output = '';
  for (const item of node.items) {
    const patterns = item.pattern.map((pattern) => expander.text(pattern, scope));
    if (known && !patterns.some((pattern) => hasHole(pattern) || globMatches(pattern, subject))) continue;
    output += perhaps(scope, (branch) => read(item.body, branch));
    if (known && patterns.includes(subject)) break;
  }
  return output;
}

const isTest = (node: PipelineNode): boolean =>
  node.type === 'TestCommand' || (node.type === 'Command' && listed('[ test false', node.name?.value));

/** Commands are taken to succeed. What follows `||` or a test may not run. */
function readChain(chain: AndOr, scope: Scope): string {
  const doubt = chain.commands.findIndex((node, i) => isTest(node) || chain.operators[i] === '||');
  if (doubt < 0) return readAll(chain.commands, scope);
  let output = readAll(chain.commands.slice(0, doubt + 1), scope);
  for (let from = doubt + 1; from < chain.commands.length; ) {
    const next = chain.operators.indexOf('||', from);
    const to = next < 0 ? chain.commands.length : next + 1;
    const run = chain.commands.slice(from, to);
    output += perhaps(scope, (branch) => readAll(run, branch));
    from = to;
  }
  return output;
}

function readLoop(loop: For | Select, scope: Scope): string {
  const name = loop.name.value;
  const listedValues =
    loop.wordlist?.flatMap((word) => expander.fields(word, scope)) ?? scope.variables.get('@');
  const values = listedValues?.length ? listedValues : [scope.session.holes.add({ label: `$${name}` })];
  // One number tells as much as the next.
  const distinct = values.every((value) => /^\d+$/.test(value)) ? values.slice(0, 1) : [...new Set(values)];
  return distinct
    .map((value) => {
      scope.variables.set(name, [value]);
      return read(loop.body, scope);
    })
    .join('');
}

function define(node: FunctionNode, scope: Scope): void {
  const { session, locate } = scope;
  let called = false;
  let running = false;
  const call = (caller: Scope): string => {
    if (running) {
      const range = locate(node.pos, node.end);
      if (caller.forked) session.problems.push({ kind: 'fork_bomb', message: node.name.value, range });
      return '';
    }
    called = running = true;
    const output = inPlace(caller, { locate, forked: false }, (inner) => read(node.body, inner));
    running = false;
    return output;
  };
  session.functions.set(node.name.value, call);
  // A shell that stays open can call it later, unseen.
  if (!session.surroundings.open) session.deferred.push(() => called || call(subshell(scope)));
}

function assign(node: Assignment, scope: Scope): string[] {
  if (node.index) expander.text(node.index, scope);
  const before = node.append || node.index ? (scope.variables.get(node.name) ?? []) : [];
  scope.session.spend(before.length);
  if (node.value.type === 'ArrayValue') {
    return [...before, ...node.value.elements.flatMap((word) => expander.fields(word, scope))];
  }
  const value = expander.text(node.value, scope);
  return node.index ? [...before, value] : [before.join(' ') + value];
}

function readCommand(node: CommandNode, scope: Scope): string {
  const words: Word[] = [];
  const program = node.name?.value ?? '';
  for (const arg of node.name ? [node.name, ...node.args] : []) {
    const range = scope.locate(arg.pos, arg.end);
    if (arg.type === 'Assignment') {
      scope.variables.set(arg.name, assign(arg, scope));
      words.push({
        text: `${arg.name}=${program === 'alias' ? scope.variables.get(arg.name)?.join(' ') : ''}`,
        range,
      });
    } else if (/^(?:[a-z]:|%\w+%)\\/i.test(arg.text) || (listed('rd del erase', program) && !arg.parts)) {
      // A Windows path, whose backslashes bash would drop.
      expander.fields(arg, scope);
      words.push({ text: arg.text, range });
    } else for (const text of expander.fields(arg, scope)) words.push({ text, range });
  }

  const env = new Map<string, string>();
  for (const name of scope.exported) env.set(name, scope.variables.get(name)?.join(' ') ?? '');
  scope.session.spend(env.size);
  for (const prefix of node.prefix) {
    if (prefix.type !== 'Assignment') continue;
    const value = assign(prefix, scope);
    if (node.name) env.set(prefix.name, value.join(' '));
    else scope.variables.set(prefix.name, value);
  }

  const { redirects, stdin, heredoc } = readRedirects(node.redirects, scope);
  const range = scope.locate(node.pos, node.end);
  if (words.length === 0) return runner.redirect(node.name ? '' : (stdin ?? ''), redirects, range, scope);
  return runner.run(words, { range, env, stdin, heredoc, redirects }, scope);
}

function readRedirects(nodes: readonly Redirection[], scope: Scope) {
  const { surroundings } = scope.session;
  const redirects: Redirect[] = [];
  let stdin = scope.stdin;
  let heredoc: Call['heredoc'];
  for (const node of nodes) {
    if (node.type === 'HereDoc') {
      stdin = expander.text(node.body, scope);
      heredoc = scope.locate(node.body.pos, node.body.end);
      continue;
    }
    if (!node.target) continue;
    if (node.type === 'HereString') {
      stdin = `${expander.text(node.target, scope)}\n`;
      continue;
    }
    for (const target of expander.fields(node.target, scope)) {
      if (node.operator.endsWith('&') && /^\d*-?$/.test(target)) continue;
      const path = resolvePath(target, scope.cwd, surroundings.home);
      if (path === '/dev/null' && node.descriptor) continue;
      const mode = node.operator === '<' ? 'read' : /^(?:&?>>|<>)$/.test(node.operator) ? 'append' : 'write';
      redirects.push({ mode, path, range: scope.locate(node.pos, node.end) });
      if (mode === 'read') stdin = runner.contentOf(path, scope.locate(node.pos, node.end), scope);
    }
  }
  return { redirects, stdin, heredoc };
}
