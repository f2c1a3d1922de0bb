import { findOddities, type Oddity } from '@/lib/core/oddities';
import type { Tone } from './words';

export interface Mark {
  start: number;
  end: number;
  /** `warn` unless given. */
  tone?: Exclude<Tone, 'neutral'> | 'added' | 'removed';
  title?: string;
}

export interface Piece {
  start: number;
  text: string;
  oddity?: Oddity;
}

/** A stretch of text under one mark, or under none. */
export interface Stretch {
  start: number;
  mark?: Mark;
  pieces: Piece[];
}

/** Cuts a text at its marks and oddities. Every character is in exactly one piece; of overlapping marks the first wins. */
export function cutText(text: string, marks: readonly Mark[], prose = false): Stretch[] {
  const markAt = new Uint32Array(marks.length > 0 ? text.length : 0);
  for (const [index, { start, end }] of [...marks.entries()].reverse()) markAt.fill(index + 1, start, end);

  const stretches: Stretch[] = [];
  function add(start: number, end: number, oddity?: Oddity) {
    const mark = marks[(markAt[start] ?? 0) - 1];
    const piece = { start, text: text.slice(start, end), oddity };
    const last = stretches.at(-1);
    if (last && last.mark === mark) last.pieces.push(piece);
    else stretches.push({ start, mark, pieces: [piece] });
  }
  function addPlain(from: number, to: number) {
    let start = from;
    for (let at = from + 1; at <= to; at++) {
      if (at < to && markAt[at] === markAt[start]) continue;
      add(start, at);
      start = at;
    }
  }

  let done = 0;
  for (const oddity of findOddities(text, prose)) {
    if (oddity.start < done) continue;
    addPlain(done, oddity.start);
    add(oddity.start, oddity.end, oddity);
    done = oddity.end;
  }
  addPlain(done, text.length);
  return stretches;
}
