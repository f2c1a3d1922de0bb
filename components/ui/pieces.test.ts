import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { findOddities } from '@/lib/core/oddities';
import { cutText } from './pieces';

const labels = (text, prose = false) => findOddities(text, prose).map(({ label }) => label);

describe('what a reader would miss', () => {
  test.each([
    ['r\u200bm -rf', ['U+200B']],
    ['a\u200b\u200b\u200bb', ['U+200B ×3']],
    ['echo \u202etxt.exe', ['U+202E']],
    ['ls\rrm x', ['U+000D']],
    ['a\u001b[2Kb\0', ['U+001B', 'U+0000']],
    ['rm\u00a0-rf', ['U+00A0']],
    ['a\u3164b', ['U+3164']],
    ['hi\u{e0041}\u{e0042}', ['U+E0041 U+E0042']],
    ['curl p\u0430ypal.com', ['Cyrillic \u0430']],
    ['ssh \u0441\u043e', ['Cyrillic \u0441', 'Cyrillic \u043e']],
    ['g\u03bfogle', ['Greek \u03bf']],
    ['\uff52m', ['U+FF52']],
    ['\u{1d5cb}m', ['U+1D5CB']],
    ['rm \u2013rf', ['U+2013']],
    [`ls${'\n'.repeat(41)}rm x`, ['40 blank lines']],
    ['ls\n \n\t\n \nrm x', ['3 blank lines']],
    [`ls${' '.repeat(200)}; rm x`, ['200 spaces']],
  ])('%j', (text, expected) => expect(labels(text)).toEqual(expected));

  test.each([
    'git commit -m "café, naïve, 日本語"',
    'echo привет мир',
    'if x:\n\n\n\tdone',
    'echo \u2764\ufe0f \u{1f468}\u200d\u{1f4bb}',
  ])('nothing in %j', (text) => expect(labels(text)).toEqual([]));

  test('typographic punctuation is ordinary in prose', () => {
    expect(labels('It\u2019s fine \u2014 really', true)).toEqual([]);
  });
});

describe('cutText', () => {
  test('the first of overlapping marks wins', () => {
    const marks = [
      { start: 4, end: 8, tone: 'danger' },
      { start: 0, end: 10, tone: 'warn' },
    ];
    const cut = cutText('git push origin', marks).map(({ mark, pieces }) => [mark?.tone, pieces[0].text]);
    expect(cut).toEqual([
      ['warn', 'git '],
      ['danger', 'push'],
      ['warn', ' o'],
      [undefined, 'rigin'],
    ]);
  });

  test('no character is ever lost, repeated or moved', () => {
    const part = fc.oneof(
      fc.string({ unit: 'binary' }),
      fc.constantFrom('\n\n\n\n', '\u200b', 'p\u0430y', ' '.repeat(70)),
    );
    const mark = fc.record({ start: fc.nat(80), end: fc.nat(200) });
    fc.assert(
      fc.property(fc.array(part), fc.array(mark), (parts, marks) => {
        const text = parts.join('');
        const pieces = cutText(text, marks).flatMap((stretch) => stretch.pieces);
        expect(pieces.map((piece) => piece.text).join('')).toBe(text);
      }),
      { seed: 1 },
    );
  });
});
