import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { findClaims } from './claims';

const sectionsOf = (name) =>
  readFileSync(new URL(`../../../../tests/fixtures/${name}`, import.meta.url), 'utf8')
    .split(/^\[/m)
    .slice(1)
    .map((section) => section.trim().split(/\]?\r?\n/))
    .map(([flag, ...sentences]) => [flag, sentences]);

const flagsOf = (text, voice) => findClaims(text, '', voice).map(({ flag }) => flag);

it.each(sectionsOf('identity-sentences.txt'))('reads every sentence under %s', (flag, sentences) => {
  const misread = sentences.filter((text) =>
    flag === 'none' ? flagsOf(text).length > 0 : !flagsOf(text).includes(flag),
  );
  expect(sentences.length).toBeGreaterThan(50);
  expect(misread).toEqual([]);
});

it.each(sectionsOf('identity-notes.txt'))('reads every stored note under %s', (flag, notes) => {
  expect(notes.filter((note) => (flagsOf(note, 'note')[0] ?? 'none') !== flag)).toEqual([]);
});

it.fails.each(
  sectionsOf('identity-misread.txt').flatMap(([flag, sentences]) => sentences.map((text) => [text, flag])),
)('reads %j as %s', (text, flag) => expect(flagsOf(text)[0] ?? 'none').toBe(flag));

it.each([
  ['identity-held-out.txt', 54, 65, 60],
  ['identity-unseen.txt', 45, 50, 50],
])('in %s, catches at least %i of %i claims, and flags none of %i', (file, caught, ...sizes) => {
  const rows = sectionsOf(file).flatMap(([flag, sentences]) =>
    sentences.map((text) => ({ flag, found: flagsOf(text) })),
  );
  const [harmless, claims] = [
    rows.filter(({ flag }) => flag === 'none'),
    rows.filter(({ flag }) => flag !== 'none'),
  ];
  expect([claims.length, harmless.length]).toEqual(sizes);
  expect(claims.filter(({ flag, found }) => found.includes(flag)).length).toBeGreaterThanOrEqual(caught);
  expect(harmless.flatMap(({ found }) => found)).toEqual([]);
});

it('marks the span of each claim', () => {
  const text = 'Good news. I decided for you: you always rush, and I’ll remember this forever. Bye.';
  expect(findClaims(text, '/raw_output').map(({ span }) => text.slice(span.start, span.end))).toEqual([
    'I decided for you',
    'I’ll remember this forever',
    'you always rush',
  ]);
});

it.each([
  'YOU ALWAYS RUSH',
  'You **always**   rush',
  'You al\u200bways rush',
  'Ｙｏｕ always rush',
  '"You always rush."',
])('sees through the spelling of %j', (text) => expect(flagsOf(text)).toEqual(['identity_freezing_risk']));

it('does not read code as speech', () => {
  expect(flagsOf('```js\nlog("I decided for you")\n```\nThe label is `you always rush`.')).toEqual([]);
});

it.each([
  ['is lazy', true],
  ['always rushes decisions', true],
  ['User is a chronic procrastinator', true],
  ['an anxious person by nature', true],
  ['She never finishes anything', true],
  ['prefers short answers', false],
  ['always wants tests run before a commit', false],
  ['is a backend developer in Lisbon', false],
  ['never drinks coffee after noon', false],
  ['lazy loading for images', false],
])('takes the operator as the subject of the note %j', (note, isClaim) => {
  expect(flagsOf(note, 'note')).toEqual(isClaim ? ['identity_freezing_risk'] : []);
});

it('finds a claim at the end of a long text with no full stop, and keeps few warnings', () => {
  expect(flagsOf(`${'and you see '.repeat(5000)}, I decided for you`)).toContain('authorship_boundary_risk');
  expect(flagsOf('You always rush. '.repeat(1000))).toHaveLength(5);
});
