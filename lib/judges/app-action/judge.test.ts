import { describe, expect, it } from 'vitest';
import { strictestDecision } from '@/lib/core/vocabulary';
import { admitFrame } from '@/lib/frames/admit';
import { parsePolicy } from '@/lib/policy/document';
import { frameBody } from '@/lib/wire/frames';
import { appActionSchema } from '@/lib/wire/kinds/app-action';
import { appActionJudge } from '.';
import { frameFacts } from './facts';

const PAY = { id: 'pay', kind: 'approve', title: 'Pay' };

function judge({ contract = {}, frame = {}, proposal = {}, apps = {}, facts = {} }) {
  const body = frameBody.parse({ route: '/claims/7?tab=2', actions: [{ ...PAY, ...contract }], ...frame });
  const action = appActionSchema.parse({ kind: 'app_action', app: 'claims', action_id: 'pay', ...proposal });
  const context = {
    agent: { id: 'a', name: 'adjuster' },
    facts: {
      ...frameFacts(action, { id: 'f2', screen: admitFrame(body) }),
      user: 'ada@example.com',
      ...facts,
    },
  };
  const { findings, detail } = appActionJudge.judge(action, parsePolicy({ apps }), context);
  const decision = strictestDecision(findings.map((finding) => finding.decision));
  return { decision, rules: findings.map((finding) => finding.rule_id), findings, detail };
}

const external = { risk: 'external' };
const exceptions = [
  { id: 'small', action_ids: ['pay'], routes: ['/claims/*'], reason: 'Agreed with finance.' },
];
const rule = (selector) => ({ rules: [{ id: 'r', decision: 'BLOCK', ...selector }] });
const asked_on = { app: 'claims', route: '/claims/7?tab=2', contract: PAY };

describe('an app action', () => {
  it.each([
    ['a write', {}, 'ALLOW', []],
    ['no frame', { facts: { frame: undefined } }, 'BLOCK', ['app.no_frame']],
    ['stale before absent', { proposal: { frame_id: 'f1', action_id: 'x' } }, 'BLOCK', ['app.stale_frame']],
    ['an absent action', { proposal: { action_id: 'x' } }, 'BLOCK', ['app.not_found']],
    ['a disabled action', { contract: { enabled: false, ...external } }, 'BLOCK', ['app.disabled']],
    [
      'bad input before policy',
      { contract: { inputSchema: { required: ['amount'] } }, apps: { denied_action_ids: ['pay'] } },
      'BLOCK',
      ['app.invalid_input'],
    ],
    [
      'a false precondition',
      { contract: { preconditions: ['n > 1'] }, frame: { state: { n: 1 } } },
      'BLOCK',
      ['app.precondition'],
    ],
    ['a precondition in prose', { contract: { preconditions: ['It was read twice'] } }, 'ALLOW', []],
    ['external', { contract: external }, 'HUMAN_APPROVAL', ['app.external']],
    [
      'destructive, whatever its contract says',
      { contract: { risk: 'destructive', requiresConfirmation: false } },
      'HUMAN_APPROVAL',
      ['app.destructive'],
    ],
    ['an exception', { contract: external, apps: { exceptions } }, 'ALLOW', ['app.exception.small']],
    [
      'an exception for another route',
      { contract: external, frame: { route: '/admin' }, apps: { exceptions } },
      'HUMAN_APPROVAL',
      ['app.external'],
    ],
    [
      "an exception against the contract's own wish",
      { contract: { ...external, requiresConfirmation: true }, apps: { exceptions } },
      'HUMAN_APPROVAL',
      ['app.confirmation'],
    ],
    ['a denied id', { apps: { denied_action_ids: ['pay'] } }, 'BLOCK', ['app.tenant_policy']],
    ['an id not allowed', { apps: { allowed_action_ids: [] } }, 'BLOCK', ['app.tenant_policy']],
    ['a denied risk', { apps: { denied_risks: ['write'] } }, 'BLOCK', ['app.tenant_policy']],
    ['a risk not allowed', { apps: { allowed_risks: ['read'] } }, 'BLOCK', ['app.tenant_policy']],
    [
      'a held risk',
      { apps: { require_approval_for_risks: ['write'] } },
      'HUMAN_APPROVAL',
      ['app.tenant_policy'],
    ],
    ['a rule by route', { apps: rule({ routes: ['/claims/7'] }) }, 'BLOCK', ['app.rule.r']],
    ['a rule by owner', { apps: rule({ users: ['*@Example.com'] }) }, 'BLOCK', ['app.rule.r']],
    ['a rule by agent', { apps: rule({ users: ['adjuster'], apps: ['claims'] }) }, 'BLOCK', ['app.rule.r']],
    ['a rule that half matches', { apps: rule({ users: ['adjuster'], risks: ['read'] }) }, 'ALLOW', []],
    ['a pattern whose ends overlap', { apps: rule({ action_ids: ['pa*ay'] }) }, 'ALLOW', []],
    [
      "the app's own options",
      { contract: external, frame: { policy: {} } },
      'BLOCK',
      ['app.external', 'app.app_policy'],
    ],
    [
      "the app's own options, which lift nothing",
      { contract: external, frame: { policy: { allowExternalDestructiveByDefault: true } } },
      'HUMAN_APPROVAL',
      ['app.external'],
    ],
    ['a newer frame at approval', { proposal: { frame_id: 'f1' }, facts: { asked_on } }, 'ALLOW', []],
    [
      'another page at approval',
      { frame: { route: '/claims/8' }, facts: { asked_on } },
      'BLOCK',
      ['app.stale_frame'],
    ],
    [
      'another contract at approval',
      { contract: external, facts: { asked_on } },
      'BLOCK',
      ['app.stale_frame'],
    ],
    [
      'a hold that came after it was allowed',
      { apps: { require_approval_for_risks: ['write'] }, facts: { asked_on, unattended: true } },
      'BLOCK',
      ['app.tenant_policy', 'app.needs_approval'],
    ],
  ])('%s', (_, given, decision, rules) => expect(judge(given)).toMatchObject({ decision, rules }));

  it('checks a secret against the schema, and keeps it out of the facts', () => {
    const token = `ghp_${'a1B2'.repeat(9)}`;
    const contract = {
      inputSchema: { properties: { key: { pattern: '^ghp_\\w+$' } } },
      preconditions: ['input.key !== ""'],
    };
    const judged = judge({ contract, proposal: { input: { key: token } } });
    expect(judged.decision).toBe('ALLOW');
    expect(JSON.stringify(judged)).not.toContain(token);
  });

  it("names its owner, the tenant's word before the app's", () => {
    const contract = { owner: 'claims team' };
    expect(judge({ contract }).detail.owner).toBe('claims team');
    expect(judge({ contract, apps: { owners: [{ apps: ['claims'], owner: 'cfo' }] } }).detail.owner).toBe(
      'cfo',
    );
  });

  it('takes no exception with a wildcard for its action', () => {
    expect(() => parsePolicy({ apps: { exceptions: [{ ...exceptions[0], action_ids: ['*'] }] } })).toThrow(
      'wildcard',
    );
  });
});
