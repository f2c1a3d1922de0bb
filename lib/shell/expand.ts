import {
  forEachChild,
  type ParameterExpansionPart,
  type ParsedScript,
  type SyntaxNode,
  type WordPart,
} from 'unbash';
import { expandBraces } from './braces';
import { hasHole } from './holes';
import { listed } from './options';
import { isGlob } from './paths';
import { type Scope, subshell } from './scope';

/** A word or a here-document's body. */
interface Expandable {
  text: string;
  value?: string;
  parts?: readonly WordPart[] | undefined;
}

/** Variables that by convention name a program. */
const PROGRAM_VARIABLES: Record<string, string> = {
  SHELL: 'sh',
  BASH: 'bash',
  EDITOR: 'vi',
  PAGER: 'less',
  PYTHON: 'python',
  NODE: 'node',
  CC: 'cc',
  CXX: 'c++',
  MAKE: 'make',
};

/** Expands words as the shell would, reading the commands in their substitutions on the way. */
export class Expander {
  constructor(private readonly readScript: (script: ParsedScript, scope: Scope) => string) {}

  /** The arguments that a word becomes. */
  fields(word: Expandable, scope: Scope): string[] {
    if (!word.parts) return [word.value ?? word.text];
    const fields: string[] = [];
    let current: string | undefined;
    const append = (pieces: string[], keepEmpty: boolean): void => {
      for (const [i, piece] of pieces.entries()) {
        if (i > 0 && current !== undefined) fields.push(current);
        if (i > 0) current = undefined;
        if (piece !== '' || keepEmpty) current = (current ?? '') + piece;
      }
    };
    for (const part of word.parts) {
      if (part.type === 'DoubleQuoted' || part.type === 'LocaleString') {
        if (part.parts.length === 0) append([''], true);
        for (const child of part.parts) append(this.values(child, scope), true);
      } else if (part.type.endsWith('Expansion') && part.type !== 'BraceExpansion') {
        append(split(this.values(part, scope).join(' '), scope), false);
      } else append(this.values(part, scope), true);
    }
    if (current !== undefined) fields.push(current);
    if (!word.parts.some((part) => part.type === 'BraceExpansion')) return fields;
    return fields.flatMap((field) => expandBraces(field, (units) => scope.session.spend(units)));
  }

  /** A word where the shell does not split: an assignment or a here-document. */
  text(word: Expandable, scope: Scope): string {
    if (!word.parts) return word.value ?? word.text;
    return word.parts.map((part) => this.values(part, scope).join(' ')).join('');
  }

  /** Reads the substitutions in a construct whose own value does not matter, such as a test. */
  scan(node: SyntaxNode, scope: Scope): void {
    scope.session.nested(() =>
      forEachChild(node, (child) => {
        if (child.type === 'Script') this.readScript(child, subshell(scope, { captured: true }));
        else this.scan(child, scope);
      }),
    );
  }

  private values(part: WordPart, scope: Scope): string[] {
    // The parser goes over a part's text again for each level of nesting.
    if (part.type.endsWith('Expansion') || part.type === 'ProcessSubstitution')
      scope.session.spend(part.text.length);
    const values = this.evaluate(part, scope);
    for (const value of values) scope.session.spend(value.length + 1);
    return values;
  }

  private evaluate(part: WordPart, scope: Scope): string[] {
    switch (part.type) {
      case 'Literal':
      case 'SingleQuoted':
      case 'AnsiCQuoted':
        return [part.value];
      case 'DoubleQuoted':
      case 'LocaleString':
      case 'BraceExpansion':
        return [this.text(part, scope)];
      case 'Glob':
      case 'ExtendedGlob':
        this.scan(part, scope);
        return [part.type === 'Glob' ? part.text : '*'];
      case 'SimpleExpansion':
        return lookUp(part.text.slice(1), false, scope) ?? [unknown(part.text, part.text.slice(1), scope)];
      case 'ParameterExpansion':
        return scope.session.nested(() => this.parameter(part, scope));
      case 'ArithmeticExpansion':
        this.scan(part, scope);
        return ['1'];
      case 'CommandExpansion':
        return [this.substitute(part.script, part, scope).trimEnd()];
      case 'ProcessSubstitution': {
        const path = `/dev/fd/${scope.session.files.size + 63}`;
        const stdin = part.operator === '>' ? scope.session.holes.add({ label: 'its input' }) : scope.stdin;
        scope.session.files.set(path, '');
        scope.session.files.set(path, this.substitute(part.script, part, { ...scope, stdin }));
        return [path];
      }
    }
  }

  private substitute(script: ParsedScript | undefined, part: WordPart, scope: Scope): string {
    const range = scope.locate(part.pos, part.end);
    if (!script) {
      scope.session.problems.push({ kind: 'budget', message: 'it is nested too deeply', range });
      return '';
    }
    // Within escaped backticks, offsets count in a decoded copy.
    const locate = script.source === undefined ? scope.locate : () => range;
    return this.readScript(script, subshell(scope, { captured: true, locate }));
  }

  private parameter(part: ParameterExpansionPart, scope: Scope): string[] {
    const { operation, index, parameter } = part;
    const position = index ? this.text(index, scope) : '0';
    const all = part.prefix ? undefined : lookUp(parameter, position !== '0', scope);
    const values = /^[0@*]$/.test(position)
      ? all
      : all && [all[Number(position)] ?? unknown(part.text, '', scope)];
    if (!operation) return values ?? [part.prefix === '#' ? '1' : unknown(part.text, parameter, scope)];

    if (operation.type === 'Default') {
      const operand = this.text(operation.operand, scope);
      if (operation.operator.endsWith('+')) return [operand];
      if (operation.operator.endsWith('?')) return values ?? [unknown(part.text, parameter, scope)];
      if (values) return values.join('') === '' && operation.operator.startsWith(':') ? [operand] : values;
      return [scope.session.holes.add({ label: part.text, guesses: [operand] })];
    }
    if (operation.type === 'Remove') {
      const affix = this.text(operation.operand, scope);
      if (values && !isGlob(affix) && !hasHole(affix + values.join(''))) {
        return values.map((value) => {
          if (operation.operator.startsWith('#'))
            return value.startsWith(affix) ? value.slice(affix.length) : value;
          return value.endsWith(affix) ? value.slice(0, value.length - affix.length) : value;
        });
      }
    } else this.scan(operation, scope);
    return [unknown(part.text, '', scope)];
  }
}

function lookUp(name: string, whole: boolean, scope: Scope): string[] | undefined {
  if (name === 'PWD') return [scope.cwd];
  // Numbers: they can neither be empty nor lead out of a folder.
  if (listed('$ ! ? # RANDOM PPID UID BASHPID SECONDS', name)) return [`$${name}`];
  if (name === '@' || name === '*') return scope.variables.get('@');
  if (/^[1-9]$/.test(name)) {
    const param = scope.variables.get('@')?.[Number(name) - 1];
    return param === undefined ? undefined : [param];
  }
  const values = scope.variables.get(name);
  return whole ? values : values?.slice(0, 1);
}

function unknown(label: string, name: string, scope: Scope): string {
  const guess = Object.hasOwn(PROGRAM_VARIABLES, name) ? PROGRAM_VARIABLES[name] : undefined;
  return scope.session.holes.add(guess ? { label, guesses: [guess] } : { label });
}

function split(value: string, scope: Scope): string[] {
  let text = value;
  for (const separator of new Set(scope.variables.get('IFS')?.[0]?.slice(0, 16))) {
    if (!/[\d\uE000\uE001]/.test(separator)) text = text.replaceAll(separator, ' ');
  }
  return text.split(/[ \t\n]+/);
}
