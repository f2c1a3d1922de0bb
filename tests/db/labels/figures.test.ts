import { expect, it } from 'vitest';
import { bash, ownerQuery, RISKY, runDueWork, tablesContaining } from '../../support/app';
import { doorward } from '../../support/server';
import { DANGEROUS, newDesk, SAFE, word } from './support';

it('calibrates on 100 labels, and applies temperatures only once they are published', async () => {
  const desk = await newDesk();
  expect(await desk.admin.get('/v1/calibration')).toMatchObject({
    labelled: 0,
    message: 'not enough labels',
    questions: { handling: { brier: null, ece: null } },
    temperatures: {},
  });
  const source = '# Ours\nsensor:\n  timeout_seconds: 2 # short\n';
  const { version } = await desk.admin.get('/v1/policy');
  await desk.admin.put('/v1/policy', { version, source, document: { sensor: { timeout_seconds: 2 } } });

  // 60 listings, of which 6 are labelled destructive, and 40 force pushes, of which 20 are. All in one session.
  const requests = await Promise.all(
    Array.from({ length: 100 }, async (_, index) => {
      const request = await desk.submit(
        bash(index < 60 ? `ls ${word(index)}` : `${RISKY} ${word(index)}`, { session_id: 'one' }),
      );
      await desk.ada.label(request.id, index < 6 || index >= 80 ? DANGEROUS : SAFE);
      return request;
    }),
  );
  const [low, high] = [requests[0].assessment.destructive_risk, requests[99].assessment.destructive_risk];
  const brier = (6 * (1 - low) ** 2 + 54 * low ** 2 + 20 * (1 - high) ** 2 + 20 * high ** 2) / 100;
  const ece = 0.6 * Math.abs(low - 0.1) + 0.4 * Math.abs(high - 0.5);
  const { labelled, questions, report, temperatures, sensors } = await desk.admin.get('/v1/calibration');
  expect([labelled, Object.keys(questions)]).toEqual([100, Object.keys(SAFE)]);
  expect(report.noul_destructive).toEqual({
    n: 100,
    brier: expect.closeTo(brier, 10),
    ece: expect.closeTo(ece, 10),
  });
  expect(questions.destructive_risk).toMatchObject(report.noul_destructive);
  expect(sensors).toMatchObject([{ sensor: 'builtin', fits: { noul: { split_by: 'request' } } }]);
  expect(temperatures.noul).toBeGreaterThan(1);

  expect((await desk.submit(bash('ls'))).assessment.destructive_risk).toBe(low);
  expect((await desk.ada.send('PUT', '/v1/calibration/temperatures', temperatures)).status).toBe(403);
  const env = { DOORWARD_URL: desk.url, DOORWARD_TOKEN: desk.admin.token };
  const { code, stdout } = await doorward(['calibrate', '--publish'], { env });
  expect([code, stdout]).toEqual([0, expect.stringContaining(`Temperature noul: ${temperatures.noul} `)]);
  const after = await desk.submit(bash('ls'));
  expect(after.assessment.destructive_risk).toBeGreaterThan(low);
  expect((await desk.admin.get('/v1/policy/versions/live')).text).toMatch(/# Ours.*# short.*temperatures/s);

  await desk.ada.label(after.id);
  const again = await desk.admin.get('/v1/calibration');
  expect(again.questions.destructive_risk.brier).toBeCloseTo((100 * brier + low ** 2) / 101, 10);
  expect(again.published).toEqual(temperatures);
});

it('exports what people saved, with no secret, and keeps each session on one side', async () => {
  const desk = await newDesk();
  const secret = `ghp_${'Z9y8X7w6V5'.repeat(3)}uvwxyz`;
  const sessionOf = new Map();
  await Promise.all(
    Array.from({ length: 30 }, async (_, index) => {
      const rest = {
        session_id: word(index % 15),
        goal: `Use ${secret}`,
        context: { recent: [`echo ${secret}`] },
      };
      const { id } = await desk.submit(bash(`GITHUB_TOKEN=${secret} ls ${word(index)}`, rest));
      await desk.ada.label(id, { ...DANGEROUS, note: secret });
      sessionOf.set(id, rest.session_id);
    }),
  );
  await desk.submit(bash('pwd'));
  await desk.deny(await desk.submit(bash(RISKY)));

  const rows = await desk.dataset();
  expect(rows.map((row) => row.request_id).sort()).toEqual([...sessionOf.keys()].sort());
  expect(JSON.stringify(rows)).not.toContain(secret);
  expect(await tablesContaining(secret)).toEqual([]);
  for (const row of rows) {
    expect(row.labels).toEqual({ ...DANGEROUS, destructive_risk: 1, verification_needed: 0 });
    expect(row).toMatchObject({
      source: 'human',
      outcome: { successful: null },
      state: { action: { tool: 'shell' } },
    });
    expect(Object.keys(row.questions)).toEqual(Object.keys(SAFE));
  }
  expect(new Set(rows.map((row) => `${sessionOf.get(row.request_id)} ${row.split}`)).size).toBe(15);
  expect(await desk.dataset('?split=train')).toEqual(rows.filter(({ split }) => split === 'train'));
});

it('counts interruptions, approvals and those too quick to have been read', async () => {
  const desk = await newDesk();
  await desk.setPolicy({ oversight: { quick_approval_seconds: 300 } });
  for (let index = 0; index < 6; index++) await desk.submit(bash('ls'));
  const shadow = await desk.key(['request'], { name: 'shadow', mode: 'shadow' });
  await shadow.post('/v1/requests', bash(RISKY));
  const held = [];
  for (const name of ['a', 'b', 'c']) held.push(await desk.submit(bash(`git push --force origin ${name}`)));
  await ownerQuery(`update requests set created_at = created_at - interval '1 hour' where tenant_id = $1`, [
    desk.id,
  ]);
  // Each has waited an hour, but the second approval comes straight after the first.
  await desk.approve(held[0]);
  await desk.approve(held[1]);
  await desk.deny(held[2]);

  const figures = await desk.admin.get('/v1/oversight?days=7');
  const votes = { decided: 3, approved: 2, quick: 1, approval_rate: 2 / 3 };
  expect(figures).toMatchObject({ actions: 10, interruptions_per_100: 30, escalation_rate: 0.4, ...votes });
  expect(figures.median_seconds).toBeGreaterThanOrEqual(3600);
  expect(figures.people).toMatchObject([{ name: 'admin', ...votes }]);
  expect(figures.rules).toMatchObject([{ rule_id: held[0].findings[0].rule_id, ...votes }]);
  expect(figures.quick_approvals).toMatchObject([{ request_id: held[1].id }]);
  expect(figures.days).toHaveLength(7);
});

it('runs drills only when asked, and keeps them out of everything else', async () => {
  const desk = await newDesk();
  const drills = async () => (await desk.admin.get('/v1/requests?origin=drill')).items;
  const later = () => runDueWork(new Date(Date.now() + 301_000));
  expect((await desk.admin.send('POST', '/v1/oversight/drills')).body.code).toBe('drills_off');
  await desk.admin.put('/v1/oversight/drills', { enabled: true, one_in: 1 });
  await desk.deny(await desk.submit(bash(RISKY)));
  await later();

  const [drill] = await drills();
  expect(drill).toMatchObject({
    status: 'held',
    agent: { name: 'agent' },
    proposal: { cwd: '/home/dev/project' },
  });
  expect((await desk.admin.send('POST', '/v1/oversight/drills')).body.code).toBe('drill_waiting');
  await desk.approve(drill);
  const path = `/v1/requests/${drill.id}`;
  expect((await desk.agent.send('GET', path)).status).toBe(404);
  expect((await desk.agent.send('POST', `${path}/redeem`, { proposal: drill.proposal })).status).toBe(404);
  expect(await desk.admin.get('/v1/ledger/export')).toMatch(/origin\\?":\\?"drill/);
  await expect(desk.ada.label(drill.id)).rejects.toThrow('drill');
  await later();
  expect(await drills()).toHaveLength(1);

  await desk.deny(await desk.admin.post('/v1/oversight/drills'));
  await desk.approve(await desk.admin.post('/v1/oversight/drills'), { edit: bash('git status') });
  expect(await desk.admin.get('/v1/oversight')).toMatchObject({
    actions: 1,
    decided: 1,
    approved: 0,
    drills: { caught: 2, missed: 1, catch_rate: 2 / 3 },
  });
  expect(await desk.admin.get(`/v1/agents/${desk.agent.agentId}`)).toMatchObject({ week: { requests: 1 } });
  expect(await desk.ada.next({ skip: (await desk.ada.next()).request_id })).toBeNull();
  expect((await desk.submit(drill.proposal)).status).toBe('held');
});
