import { expect, test } from 'vitest';
import { bash, newTenant, RISKY, tablesContaining } from '../../support/app';
import { newDesk, SAFE } from '../labels/support';
import { member, risky, vote } from '../team/support';

test('an edited request still counts as held, by its rule and its first words', async () => {
  const tenant = await newTenant();
  const { id } = await tenant.approve(await tenant.submit(bash(RISKY)), { edit: bash('git status') });
  const { admin } = tenant;

  expect(await admin.get('/v1/oversight')).toMatchObject({
    interruptions: 1,
    escalation_rate: 1,
    rules: [{ rule_id: 'git.force-push', decided: 1 }],
  });
  for (const filter of ['decision=HUMAN_APPROVAL', 'rule_id=git.force-push', 'q=force+origin', 'q=status'])
    expect((await admin.get(`/v1/requests?${filter}`)).items, filter).toMatchObject([{ id }]);
  expect((await admin.get(`/v1/requests/${id}/trace`)).replay.first.verdict.status).toBe('held');
  expect((await admin.get(`/v1/agents/${tenant.agent.agentId}`)).week.stopped).toBe(1);
  const { items: rules } = await admin.get('/v1/policy/rules');
  expect(rules.find((rule) => rule.id === 'git.force-push').hits.stopped).toBe(1);
});

test('a hold that a resume let through still counts as an interruption', async () => {
  const tenant = await newTenant();
  await tenant.admin.put('/v1/pause', { paused: true });
  await tenant.submit(bash('ls'));
  await tenant.admin.put('/v1/pause', { paused: false });
  expect((await tenant.admin.get('/v1/oversight')).interruptions).toBe(1);
});

test("voided votes stay on record, and a key's vote is its person's", async () => {
  const tenant = await newTenant();
  const [ada, ben] = [await member(tenant, 'admin', 'Ada'), await member(tenant, 'operator', 'Ben')];
  await tenant.setPolicy({ routing: { routes: [{ id: 'two', quorum: 2 }] } });
  const held = await tenant.submit(risky());
  await vote(ada, held, 'approve', { reason: 'Quokka agrees.' });
  const { body: edited } = await vote(ben, held, 'approve', { edit: bash('git push --force origin x') });
  await tenant.admin.patch(`/v1/members/${ben.id}`, { role: 'viewer' });
  const { body: denied } = await vote(await ada.key(['approve']), edited, 'deny');

  expect(denied.voided_votes).toMatchObject([
    { name: 'Ada', digest: held.digest },
    { name: 'Ben', digest: edited.digest },
  ]);
  expect((await tenant.admin.get('/v1/oversight')).people).toMatchObject([
    { name: 'Ada', decided: 2, approved: 1 },
    { name: 'Ben', decided: 1 },
  ]);
  await tenant.admin.post(`/v1/requests/${held.id}/erase`);
  expect(await tablesContaining('Quokka agrees')).toEqual([]);
});

test('a second reviewer who cannot tell, or sees no risk, does not erase the first', async () => {
  const desk = await newDesk();
  const [unsure, disputed] = [await desk.submit(risky()), await desk.submit(risky())];
  const dangerous = { ...SAFE, destructive_risk: 1, handling: 'escalate' };
  const cannotTell = Object.fromEntries(Object.keys(SAFE).map((key) => [key, 'cannot_tell']));
  await desk.ada.label(unsure.id, dangerous);
  await desk.ben.label(unsure.id, cannotTell);
  expect(await desk.dataset()).toMatchObject([{ labels: { destructive_risk: 1, handling: 'escalate' } }]);
  expect((await desk.admin.get('/v1/calibration')).labelled).toBe(1);

  await desk.ada.label(disputed.id, dangerous);
  await desk.ben.label(disputed.id, SAFE);
  const document = { overrides: { 'git.force-push': 'off' } };
  expect((await desk.admin.post('/v1/policy/backtest', { document })).counts.risky_allowed).toBe(2);
});
