import { MAX_ARGUMENT, splitOutside } from './inline-split';
import type { ScriptState } from './scope';

const MOST_VALUES = 20;
/** How far above its use a loop or a function may name a variable. */
const REACH = 2000;
const ASSIGNMENT = /(?<![\w.])(\w{1,64}) ?= ?([^=>;\n][^;\n]{0,200})/g;
const FUNCTION = /\b(?:def |function |const (?=\w{1,64} = (?:async )?\())(\w{1,64})[ =a-z]{0,9}\(/g;
const GLOB_LOOP = /\bfor (\w{1,64}) in (?:([^\n:]{1,100}?)\.)?([ir]?glob)\(([^\n:]{1,200})/g;
/** Loops over all that a folder holds. */
const FOLDER_LOOPS = [
  /\bfor (?<name>\w{1,64}) in os\.listdir\(/g,
  /\bfor (?<name>\w{1,64}) in (?<folder>[^\n:]{1,100}?)\.iterdir\(/g,
  /\bfor (?<top>\w{1,64}), ?\w{1,64}, ?(?<files>\w{1,64}) in os\.walk\((?=(?<walked>[^\n]{1,200}))(?=[\s\S]{1,400}?\bfor (?<name>\w{1,64}) in \k<files>\b)/g,
  /\bfor ?\((?:const|let) (?<name>\w{1,64}) of (?:await )?[\w.]{0,20}readdir(?:Sync)?\(/g,
  /\breaddirSync\([^\n]{1,100}?\)\.forEach\(\(?(?<name>\w{1,64})/g,
];

/** Code with its strings lifted out. */
interface Source {
  code: string;
  literal(text: string): string;
  stringsIn(text: string): string[];
  argumentsAt(from: number): string[];
}

/** What the names in inline code stand for. */
export class InlineNames {
  readonly #assigned = new Map<string, string>();
  /** Where the code is being read, and which of a name's several values it has. */
  #reading = { at: 0, turn: 0, turns: 1 };

  constructor(
    private readonly source: Source,
    private readonly session: ScriptState,
  ) {
    for (const [, name = '', value = ''] of source.code.matchAll(ASSIGNMENT)) this.#assign(name, value);
    this.#assignPatterns();
  }

  /** Reads the code at a place, once for each value that a name there takes. */
  forEachValue(at: number, read: () => void): void {
    for (
      this.#reading = { at, turn: 0, turns: 1 };
      this.#reading.turn < this.#reading.turns;
      this.#reading.turn++
    )
      read();
  }

  expressionFor(name: string): string | undefined {
    // The values may be only some of them. In a file that loses nothing, as what is unknown would not be held.
    if (this.#assigned.has(name) || !this.session.surroundings.open || !/^\w+$/.test(name))
      return this.#assigned.get(name);
    this.session.spend(this.source.code.length / 64);
    const values = (this.#listedFor(name) ?? this.#passedAs(name)).slice(0, MOST_VALUES);
    this.#reading.turns = Math.max(this.#reading.turns, values.length);
    return values[this.#reading.turn];
  }

  /** A name that is assigned twice could hold either value. */
  #assign(name: string, value: string): void {
    this.#assigned.set(name, this.#assigned.has(name) ? '?' : value.trim());
  }

  /** The variable of a loop over a pattern or a folder stands for a pattern. */
  #assignPatterns(): void {
    const { source } = this;
    for (const [, name = '', folder, verb, given = ''] of source.code.matchAll(GLOB_LOOP)) {
      const [pattern = ''] = splitOutside(given, ',');
      const deep = verb === 'rglob' ? `${source.literal('**')} / ` : '';
      this.#assign(name, !folder || folder === 'glob' ? pattern : `${folder} / ${deep}${pattern}`);
    }
    for (const { groups = {}, index } of FOLDER_LOOPS.flatMap((loop) => [...source.code.matchAll(loop)])) {
      const { name = '', folder, top, walked = '' } = groups;
      const pattern = this.#pickedAfter(index);
      if (top) this.#assign(top, `${splitOutside(walked, ',')[0]} / ${source.literal('**')}`);
      if (pattern) this.#assign(name, `${folder ? `${folder} / ` : ''}${source.literal(pattern)}`);
    }
  }

  /** The names that a loop's first condition lets through. Undefined if that cannot be told. */
  #pickedAfter(index: number): string | undefined {
    this.session.spend(MAX_ARGUMENT);
    const body = this.source.code.slice(index, index + MAX_ARGUMENT).split(/remove|unlink|\brm/, 1)[0] ?? '';
    const [condition, ...others] = body.match(/\bif\b.*/g) ?? [];
    if (!condition) return '*';
    if (others.length > 0 || /\b(?:not|or|and)\b|[!|&]/.test(condition)) return undefined;
    const [, side, text = ''] = /(start|end|suffix)(?:swith\(| == )(§\d+§)/i.exec(condition) ?? [];
    const [part] = this.source.stringsIn(text);
    if (part) return side === 'start' ? `${part}*` : `*${part}`;
    return /\bis_?file\(/i.test(condition) ? '*' : undefined;
  }

  /** The matches in the code above the place that is being read, the nearest first. */
  #above(pattern: RegExp) {
    const from = Math.max(this.#reading.at - REACH, 0);
    const matches = this.source.code.slice(from, this.#reading.at).matchAll(pattern);
    return [...matches]
      .reverse()
      .map(({ 0: text, 1: name, index }) => ({ name, end: from + index + text.length }));
  }

  /** The items of the list that a loop goes through. */
  #listedFor(name: string): string[] | undefined {
    const { code } = this.source;
    const [loop] = this.#above(new RegExp(`\\bfor[ (]+(?:const |let )?${name} (?:in|of) (\\w*)`, 'g'));
    if (!loop) return undefined;
    const start = loop.name ? code.search(new RegExp(`(?<=\\b${loop.name} ?= ?)[[(]`)) : loop.end;
    return /[[(]/.test(code[start] ?? '')
      ? splitOutside(code.slice(start + 1, start + MAX_ARGUMENT), ',')
      : [];
  }

  /** What the calls of a function give it for a parameter. */
  #passedAs(name: string): string[] {
    const { source } = this;
    const [owner] = this.#above(FUNCTION);
    const parameters = owner ? source.argumentsAt(owner.end - 1) : [];
    const position = parameters.findIndex((parameter) => parameter.split(/[ :=]/, 1)[0] === name);
    if (!owner || position < 0) return [];
    const calls = source.code.matchAll(new RegExp(`(?<![\\w.]|def |function )${owner.name}(?=\\()`, 'g'));
    return [...calls]
      .slice(0, MOST_VALUES)
      .flatMap(({ 0: called, index }) => source.argumentsAt(index + called.length)[position] ?? []);
  }
}
