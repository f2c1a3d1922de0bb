import { expect, it } from 'vitest';
import { readAlignment } from './alignment';
import { routeDraft } from './graph';
import { intervalOf } from './harmonic';
import { readIntent } from './intent';
import { readField, readRelationalPolicy } from './relational';

it.each([
  ['What is a monad?', 'definition', 'evaluate_knowledge', 'definition'],
  ['How do I rotate a key?', 'howto', 'clarification', 'practical'],
  ['Postgres vs MySQL', 'comparison', 'clarification', 'list'],
  ['Why not a queue?', 'unknown', 'challenge_decision', 'defense'],
  ['Have you ever used Nix?', 'unknown', 'check_experience', 'experiential'],
  ['Why does it crash?', 'debug', 'evaluate_reasoning', 'reasoning'],
  ['Deploy it', 'command', 'clarification', 'short'],
])('reads the intent of %j', (prompt, intent, why, strategy) => {
  expect(readIntent(prompt).result).toEqual({ intent, why, strategy });
});

it('scores pairs of participants', () => {
  const one = { intent: 'ship', why: 'date', need_vector: ['speed'] };
  expect(readAlignment([one, one]).result).toMatchObject({
    alignment_score: 0.78,
    tension_score: 0.2,
    group_state: 'converging',
    hotspots: 0,
  });
  const other = { intent: 'wait', why: 'risk', need_vector: ['care'], tension_signal: 0.4 };
  expect(readAlignment([one, other]).result).toMatchObject({
    alignment_score: 0.25,
    tension_score: 0.86,
    group_state: 'escalating',
    mismatch_reasons: ['intent_mismatch', 'why_mismatch', 'speed_vs_care'],
  });
});

it('derives the field from the prompt', () => {
  const tense = readField('Stop! You never check, it is always your fault.', []).result;
  expect(tense).toMatchObject({ tension_score: 0.66, safety: 0.17, dominant_signal: 'tension' });
  expect(readRelationalPolicy(tense).result.risk_state).toBe('repair');
  const warm = readField("Thanks, let's fix it together.", []).result;
  expect(warm.dominant_signal).toBe('alignment');
  expect(readRelationalPolicy(warm).result.risk_state).toBe('safe');
});

it.each([
  [0.1, 0.9, false, 'unison'],
  [0.3, 0.7, false, 'third'],
  [0.5, 0.6, false, 'fifth'],
  [0.8, 0.3, false, 'tritone'],
  [0.65, 0.45, false, 'seventh'],
  [0.55, 0.45, true, 'octave'],
  [0.55, 0.45, false, 'fourth'],
])('names the interval of tension %d and stability %d', (tension, stability, shift, interval) => {
  expect(intervalOf(tension, stability, shift)).toBe(interval);
});

const LONG =
  'how do I rotate the signing key on the staging server without losing any of the old receipts in version';

it.each([
  [`${LONG} 2?`.toUpperCase(), 'reuse'],
  [`${LONG} 3`, 'refine'],
  [`${LONG.replace('staging', 'sharing')} 2`, 'refine'],
  [`${LONG.replace('staging', 'shared test')} 2`, 'refine'],
  ['What is for lunch?', 'full_run'],
  ['???', 'full_run'],
])('routes the draft for %j', (prompt, route) => {
  expect(routeDraft(prompt, [{ prompt: '!!!' }, { prompt: `${LONG} 2` }]).route).toBe(route);
});
