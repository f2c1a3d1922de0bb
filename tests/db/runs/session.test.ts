import { expect, it } from 'vitest';
import { bash, ownerQuery, RISKY, tablesContaining } from '../../support/app';
import { anAdapter } from '../../support/pwcli';
import { rulesOf, tenantWith, tool, writeTo } from './support';

const session = { session_id: 's', context: { client: 'claude' } };
const fetchPage = (url = 'https://example.org/post') =>
  tool('WebFetch', { url, prompt: 'Summarise' }, session);
const adapter = anAdapter({ runtime: 'claude_code' });
const disabled = {
  ...adapter,
  untrustedInputPolicy: { ...adapter.untrustedInputPolicy, triggerPolicy: 'disabled' },
};
const redeem = (t, { id, proposal }) => t.agent.send('POST', `/v1/requests/${id}/redeem`, { proposal });

it('blocks a held call at approval, and an approved one at redemption, once its adapter is disabled', async () => {
  const t = await tenantWith(adapter);
  const [held, approved] = [
    await t.submit(bash(RISKY, session)),
    await t.submit(bash(`${RISKY} # 2`, session)),
  ];
  expect((await t.approve(approved)).status).toBe('approved');
  await t.register(disabled);

  const blocked = await t.approve(held);
  expect([blocked.status, rulesOf(blocked)[0]]).toEqual(['blocked', 'run.disabled_adapter']);
  expect((await redeem(t, held)).status).toBe(409);
  expect(await redeem(t, approved)).toMatchObject({ status: 409, body: { code: 'blocked' } });
});

it('back-tests the rule on untrusted input over sessions that it did not watch', async () => {
  const t = await tenantWith();
  await t.submit(writeTo('before.ts', session));
  await t.submit(fetchPage());
  const later = await t.submit(writeTo('after.ts', session));
  await t.submit(writeTo('elsewhere.ts', { session_id: 'other' }));

  const { document } = await t.admin.get('/v1/policy');
  const result = await t.admin.post('/v1/policy/backtest', {
    document: { ...document, runs: { ...document.runs, untrusted_input: 'all' } },
  });
  expect(result).toMatchObject({ judged: 4, changed: 1 });
  expect(result.changes).toMatchObject([
    {
      request_id: later.id,
      after: { status: 'held', reason: 'May change the workspace after reading a web page.' },
    },
  ]);
});

it('works out the facts of a session that has no row, as in a database of the first release', async () => {
  const t = await tenantWith(adapter);
  await t.submit(fetchPage());
  await ownerQuery(`delete from agent_sessions where tenant_id = '${t.id}'`);
  expect(rulesOf(await t.submit(writeTo('a.ts', session)))).toContain('untrusted.action');
  expect(await ownerQuery(`select 1 from agent_sessions where tenant_id = '${t.id}'`)).toHaveLength(1);
});

it('forgets the name of a source with its request, and not that it was read', async () => {
  const t = await tenantWith(adapter);
  const fetched = await t.submit(fetchPage('https://example.org/quokka-notes'));
  await t.submit(bash('git status', session));
  await t.admin.post(`/v1/requests/${fetched.id}/erase`);
  expect(await tablesContaining('quokka-notes')).toEqual([]);
  expect((await t.submit(writeTo('a.ts', session))).status).toBe('held');
});
