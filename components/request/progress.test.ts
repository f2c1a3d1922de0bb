import { expect, test } from 'vitest';
import { standingOf, timelineOf } from './progress';

const at = '2026-01-01T00:00:00.000Z';
const vote = (name, verdict = 'approve', digest = 'd') => ({ name, verdict, digest, at });
const request = (fields) => ({
  agent: { name: 'coder' },
  digest: 'd',
  votes: [],
  created_at: at,
  enforced: true,
  origin: 'live',
  ...fields,
});
const steps = (fields) => timelineOf(request(fields)).map(({ label }) => label);

test.each([
  [{ status: 'expired', kind: 'app_action', decision: 'ALLOW' }, 'Expired, the app never claimed it'],
  [{ status: 'expired' }, 'Expired, nobody answered'],
  [{ status: 'expired', votes: [vote('Ada')] }, 'Expired, approved but never used'],
  [{ status: 'expired', votes: [vote('Ada')], routing: { quorum: 2 } }, 'Expired, too few people approved'],
  [{ status: 'approved', votes: [vote('Ada'), vote('Bo')] }, 'Approved by Ada and Bo'],
  [
    { status: 'approved', edited: true, votes: [vote('Ada', 'approve', 'old'), vote('Bo')] },
    'Edited and approved by Bo',
  ],
  [{ status: 'denied', votes: [vote('Ada'), vote('Bo', 'deny')] }, 'Denied by Bo'],
  [{ status: 'allowed', decision: 'BLOCK', enforced: false, mode: 'shadow' }, 'Let through in shadow mode'],
])('%j stands as %j', (fields, words) => expect(standingOf(request(fields))).toBe(words));

test('a decision that the agent has not heard says so', () => {
  expect(steps({ status: 'denied', votes: [vote('Ada', 'deny')] })).toEqual([
    'coder proposed it',
    'Ada denied',
    'Not received yet',
  ]);
});

test('a whole life is told in order', () => {
  const outcome = { ok: false, exit_code: 2, at };
  expect(steps({ status: 'redeemed', votes: [vote('Ada')], redeemed_at: at, outcome })).toEqual([
    'coder proposed it',
    'Ada approved',
    'Received by the agent',
    'Redeemed, once',
    'Failed, exit 2',
  ]);
});

test('an approval that was voided stays in the timeline', () => {
  const voided_votes = [vote('Ada', 'approve', 'old'), vote('Bo')];
  expect(steps({ status: 'withdrawn', withdrawn_for: 'revoked', voided_votes })).toEqual([
    'coder proposed it',
    'Ada approved an earlier version, which no longer counts',
    'Bo approved, which no longer counts',
    "Withdrawn, the agent's last key was revoked",
  ]);
});
