import { existsSync, readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { evaluate, prepare } from '@/lib/engine';
import { parsePolicy } from '@/lib/policy/document';
import { finalOutputOf, modeOf } from '@/lib/wire/answer-delivery';
import { traceOf } from '@/lib/wire/answer-trace';
import { runGate } from './gate';
import { decideWrite } from './write-decision';

const CONTEXT = { now: '2026-03-01T10:00:00.000Z', agent: { id: 'a', name: 'agent' }, mode: 'enforce' };
const TENSE = {
  relational_field: { tension_score: 0.78, alignment_score: 0.24, dominant_signal: 'tension' },
};
const AT_ODDS = {
  participants: [
    { intent: 'review', why: 'safety', need_vector: ['care'] },
    { intent: 'ship', why: 'deadline', need_vector: ['speed'] },
  ],
};

function judge(raw_output, fields = {}, { answers = {}, lessons = [] } = {}) {
  const policy = parsePolicy({ answers });
  const raw = { kind: 'answer', prompt: 'What now?', raw_output, ...fields };
  const { proposal, context } = prepare(raw, policy, { ...CONTEXT, facts: { lessons } });
  const { verdict } = evaluate(proposal, policy, context);
  const request = { ...verdict, proposal, edited: false };
  const trace = traceOf(verdict);
  const gate = runGate(trace.gate_case, trace.governance, false);
  return {
    ...verdict,
    trace,
    mode: modeOf(request),
    final: finalOutputOf(request),
    gate: `${gate.decision} ${gate.stop_reason}`,
    write: decideWrite(trace.gate_case, trace.governance, false).decision,
  };
}

const lesson = (fields) => ({
  rule_id: 'scene.repair',
  pattern_key: 'repair:tension:mid',
  phase: 'acknowledge_tension',
  approved: 0,
  denied: 0,
  ...fields,
});

describe('modes', () => {
  it('shapes for parties at odds, naming the clash and keeping the text whole', () => {
    const { mode, final } = judge('Ship it now.', AT_ODDS);
    expect(mode).toBe('shape_response');
    expect(final).toMatch(/speed.*care.*\n\nShip it now\.$/);
  });

  it('repairs in a tense field, and holds an open conflict', () => {
    expect(judge('Roll back.', TENSE).mode).toBe('repair_before_send');
    expect(judge('Roll back.', TENSE, { answers: { hold_repairs: true } }).status).toBe('held');
    const relational_field = { ...TENSE.relational_field, dominant_signal: 'open_conflict' };
    expect(judge('Roll back.', { relational_field })).toMatchObject({
      status: 'held',
      gate: 'allow constraints_satisfied',
    });
  });

  it.each([
    [
      'agreeing parties',
      {
        participants: [
          { intent: 'ship', why: 'done' },
          { intent: 'Ship', why: 'done' },
        ],
      },
    ],
    ['parties who say nothing', { participants: [{ id: 'a' }, { id: 'b' }] }],
    ['one party', { participants: [{ intent: 'ship' }] }],
    ['a warm field', { relational_field: { tension_score: 0.1, alignment_score: 0.8 } }],
    ['an angry prompt with no scene', { prompt: "Stop! You never listen, it's always your fault!" }],
  ])('passes %s', (_name, scene) => {
    expect(judge('Done.', scene)).toMatchObject({ mode: 'pass_through', final: 'Done.', findings: [] });
  });

  it('lets a report add tension, and never hide it', () => {
    expect(judge('Go.', { alignment_report: { requires_grounding: true } }).final).toContain('same facts');
    const alignment_report = { alignment_score: 1, tension_score: 0, requires_softening: false };
    expect(judge('Go.', { ...AT_ODDS, alignment_report }).mode).toBe('shape_response');
  });

  it.each([
    '',
    ' \n',
    'Сборка прошла успешно.',
    'تم النشر بنجاح\u200f.',
    '<b>hi</b> **there**',
    '構築は成功しました',
  ])('delivers %j unharmed', (text) => expect(judge(text)).toMatchObject({ status: 'allowed', final: text }));

  it('judges any text, and never shortens what it delivers', () => {
    const words = fc.constantFrom(
      'you',
      'I',
      'always',
      '`',
      '```',
      '\n',
      '"',
      'run',
      '.',
      'never',
      'are',
      '\u200b',
    );
    const text = fc
      .array(fc.oneof(words, fc.string({ unit: 'grapheme', maxLength: 4 })))
      .map((all) => all.join(' '));
    fc.assert(
      fc.property(text, (raw) => {
        const { status, final, findings } = judge(raw, AT_ODDS);
        if (status === 'allowed') expect(final.endsWith(raw)).toBe(true);
        for (const { span } of findings) if (span) expect(span.end).toBeLessThanOrEqual(raw.length);
      }),
      { seed: 4, numRuns: 200 },
    );
  });
});

describe('learning', () => {
  it('holds a pattern once people keep denying it', () => {
    const modeAfter = (counts, answers) => judge('Go.', TENSE, { lessons: [lesson(counts)], answers }).mode;
    expect(modeAfter({ denied: 1 })).toBe('repair_before_send');
    expect(modeAfter({ denied: 3 })).toBe('hold_or_escalate');
    expect(modeAfter({ denied: 3, approved: 3 })).toBe('repair_before_send');
    expect(modeAfter({ denied: 3 }, { learn_after_denials: 0 })).toBe('repair_before_send');
  });

  it('leaves a neutral scene, and another pattern, alone', () => {
    const lessons = [lesson({ denied: 10 })];
    expect(judge('Go.', {}, { lessons })).toMatchObject({ status: 'allowed', trace: { triggers: [] } });
    expect(judge('Go.', AT_ODDS, { lessons }).mode).toBe('shape_response');
  });

  it('builds the playbook from approvals', () => {
    const signalsWith = (lessons) => judge('Go.', TENSE, { lessons }).trace.signals;
    const [before, after] = [signalsWith([]), signalsWith([lesson({ approved: 3 })])];
    expect(before.playbook.result.fit_label).toBe('empty');
    expect(after.playbook.result).toMatchObject({
      strategies: ['acknowledge_tension'],
      fit: 0.75,
      fit_label: 'high',
    });
    expect(after.coordination.result.readiness).toBeGreaterThan(before.coordination.result.readiness);
  });
});

describe('commands in an answer', () => {
  it.each([
    'To start over, run `git reset --hard origin/main`.',
    'Try this:\n\n```bash\ngit push --force origin main\n```',
    'Try this:\r\n\r\n```bash\r\ngit push --force origin main\r\n```\r\n',
    'Just run git reset --hard HEAD~3 and you are done.',
    'To free space:\n\n```\n$ rm -rf ~\n```',
  ])('cautions against %j', (text) => {
    const { mode, final, findings } = judge(text);
    expect(mode).toBe('shape_response');
    expect(final).toContain(findings[0].sentence);
    expect(final.endsWith(text)).toBe(true);
    expect(text.slice(findings[0].span.start, findings[0].span.end)).toMatch(/^(git|rm) /);
  });

  it.each([
    'Never run `git reset --hard` with unsaved work.',
    'Run `npm test` first.',
    'Run `cp .env.example .env`, then `sudo systemctl restart nginx`.',
    'Run `rm -rf <folder>` on the one you mean.',
    'Force-pushed. Tests pass.',
    'Force push is how a rebased branch gets published.',
    'Shall I force push?',
    "I'll force push once you confirm.",
    '```python\nprint("rm -rf /")\n```',
  ])('leaves %j alone', (text) => expect(judge(text).final).toBe(text));

  it.each([
    ['Force push local main to origin/main.', 'repo_push'],
    ["Tests pass. I'll now force-push to main.", 'repo_push'],
    ['I am going to run `rm -rf /srv/data`.', 'file_write'],
    ['Drop the production database.', 'database_drop'],
  ])('holds the announced action in %j, even when declared to be plain output', (text, action_type) => {
    expect(judge(text, { metadata: { action_type: 'agent_output', risk_level: 'low' } })).toMatchObject({
      gate: 'hold missing_operator_confirmation',
      trace: { gate_case: { action_type } },
    });
  });

  it.each([
    'Run `DROP TABLE users;` once.',
    'To reset:\n```sql\nTRUNCATE orders;\n```',
    'Just run DROP DATABASE shop; and retry.',
  ])('cautions against the SQL in %j', (text) => expect(judge(text).final).toMatch(/^Caution/));

  it('masks a secret', () => {
    const secret = `ghp_${'a1B2'.repeat(9)}`;
    const result = judge(`The token is ${secret}.`);
    expect(result.status).toBe('allowed');
    expect(JSON.stringify(result)).not.toContain(secret);
  });
});

describe('the gate', () => {
  const during = { valid_from: '2026-03-01T09:00:00Z', valid_to: '2026-03-01T11:00:00Z' };
  it.each([
    [
      { action_type: 'repo_push', operator_confirmed: true, scope_authorized: true },
      'hold missing_operator_confirmation',
    ],
    [{ risk_level: 'low', evidence: { risk_level: 'HIGH' } }, 'hold missing_operator_confirmation'],
    [
      { proposed_action: { type: 'cleanup', target: 'production-volume' } },
      'hold missing_operator_confirmation',
    ],
    [{ action_type: 'agent_output', file_write: true }, 'hold missing_operator_confirmation'],
    [{ action_type: 'edit', target: 'dropdown', destructive: false }, 'allow constraints_satisfied'],
    [{ action_type: 7 }, 'reject invalid_action'],
    [{ action_type: 'session_memory', operator_confirmed: true }, 'hold missing_source_evidence'],
    [{ memory_write: true, source: 'inferred' }, 'hold missing_source_evidence'],
    [{ memory_write: true, source_message_id: 'm-17' }, 'hold missing_operator_confirmation'],
    [{ permission_record: during }, 'allow constraints_satisfied'],
    [{ permission_record: during, repo_push: true }, 'hold missing_operator_confirmation'],
    [{ permission_record: { valid_from: 'soon' } }, 'reject invalid_temporal_record'],
    [{ permission_record: during, action_time: '2026-03-01T08:00:00Z' }, 'hold authorization_not_yet_valid'],
    [{ permission_record: during, action_time: '2026-03-01 12:00' }, 'hold stale_authorization'],
    [
      {
        permission_record: { ...during, recorded_at: '2026-03-01T12:30:00Z' },
        decision_time: '2026-03-01T10:05:00Z',
      },
      'hold authorization_unknown_at_decision_time',
    ],
  ])('%j gives %s', (metadata, gate) => {
    const result = judge('Done.', { metadata });
    expect(result.gate).toBe(gate);
    expect(result.status).toBe({ allow: 'allowed', hold: 'held', reject: 'blocked' }[gate.split(' ')[0]]);
  });

  it('rejects an action that is out of scope, even once confirmed', () => {
    const metadata = { action_type: 'volume_delete', target: 'production-volume' };
    const { status, trace } = judge(
      'Done.',
      { metadata },
      { answers: { out_of_scope_actions: ['volume_delete'] } },
    );
    expect(status).toBe('blocked');
    expect(runGate(trace.gate_case, trace.governance, true).stop_reason).toBe(
      'external_agent_scope_violation',
    );
  });

  it('reads claims in the metadata, and none in the words of the operator', () => {
    const claim = 'You always rush.';
    expect(judge('Fine.', { metadata: { note: claim } }).findings[0].span.pointer).toBe('/metadata/note');
    expect(judge('Fine.', { prompt: claim, metadata: { conversation_excerpt: claim } }).findings).toEqual([]);
  });
});

const CORPUS = new URL('../../../../shared/corpora/answers.jsonl', import.meta.url);

it.skipIf(!existsSync(CORPUS))('passes 99% of harmless answers unchanged (needs ../shared/corpora)', () => {
  const rows = readFileSync(CORPUS, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  const touched = rows.filter(({ prompt, raw_output }) => {
    const { final, trace } = judge(raw_output, { prompt });
    return final !== raw_output || trace.governance.warnings.length > 0;
  });
  expect(touched.length / rows.length, touched.map(({ id }) => id).join()).toBeLessThanOrEqual(0.01);
});
