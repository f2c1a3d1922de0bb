import type { Command } from './types';

export interface Hole {
  /** The source text that it stands for, such as `$TARGET`. */
  label: string;
  /** The command whose output it is. */
  source?: Command;
  /** Values that it may well have, such as a default. */
  guesses?: string[];
}

const OPEN = '\uE000';
const CLOSE = '\uE001';
const MARKER = /\uE000(\d+)\uE001/g;
const MAX_ORIGINS = 64;

export const hasHole = (text: string): boolean => text.includes(OPEN);
export const beforeHole = (text: string): string => text.split(OPEN, 1)[0] ?? '';
export const isOnlyHoles = (text: string): boolean => hasHole(text) && text.replace(MARKER, '').trim() === '';

/**
 * Values that cannot be known before the command runs. Each is a private-use marker inside ordinary text,
 * so it survives variables, pipes and a second parse by `sh -c`, and still tells where it came from.
 */
export class Holes {
  readonly #all: Hole[] = [];
  readonly #inputs = new Map<Command, Command[]>();

  add(hole: Hole): string {
    return `${OPEN}${this.#all.push(hole) - 1}${CLOSE}`;
  }

  within(text: string): Hole[] {
    if (!hasHole(text)) return [];
    return [...text.matchAll(MARKER)].flatMap((match) => this.#all[Number(match[1])] ?? []);
  }

  /** The text as a person would write it. */
  show(text: string): string {
    return hasHole(text) ? text.replace(MARKER, (mark, n) => this.#all[Number(n)]?.label ?? mark) : text;
  }

  /** The commands whose output flows into the text, nearest first. */
  origins(text: string): Command[] {
    const found = new Set<Command>();
    for (const source of this.#sourcesIn(text)) found.add(source);
    for (const command of found) {
      const inputs = this.#inputs.get(command) ?? this.#sourcesIn([command.stdin, ...command.args].join(' '));
      this.#inputs.set(command, inputs);
      for (const source of inputs) if (found.size < MAX_ORIGINS) found.add(source);
    }
    return [...found];
  }

  #sourcesIn(text: string): Command[] {
    return [...new Set(this.within(text).flatMap(({ source }) => source ?? []))].slice(0, MAX_ORIGINS);
  }
}
