import { expect, onTestFinished, test, vi } from 'vitest';
import { listenToSlack } from '@/lib/gateway/notifications/slack/listen';
import { bash, newTenant, RISKY, runDueWork, tablesContaining } from '../../support/app';
import { buttonsOf, runsOf, startSlack } from '../../support/slack';
import { member, risky, vote } from './support';

const soon = (read) => expect.poll(read, { timeout: 30_000, interval: 25 });
const labelsOf = (message) => buttonsOf(message).map(({ text }) => text.text);
const later = (seconds) => new Date(Date.now() + seconds * 1000);

/** A tenant with Slack, heard by two replicas. */
async function connected() {
  const [tenant, slack] = [await newTenant(), await startSlack()];
  vi.stubEnv('DOORWARD_SLACK_API_URL', slack.url);
  await tenant.admin.put('/v1/slack', slack.tokens);
  const replicas = [listenToSlack(50), listenToSlack(50)];
  onTestFinished(async () => {
    await tenant.admin.delete('/v1/slack');
    await Promise.all(replicas.map((stop) => stop()));
    slack.close();
  });
  await soon(slack.open).toBe(2);
  async function linked(role, name) {
    const person = { ...(await member(tenant, role, name)), user: slack.newUser() };
    const { command } = await person.post('/v1/me/slack');
    expect((await slack.type(person.user, command)).text).toContain(person.email);
    return { ...person, command };
  }
  async function hold(proposal = risky()) {
    const held = await tenant.submit(proposal);
    await Promise.all([runDueWork(), runDueWork()]);
    return held;
  }
  const read = ({ id }) => tenant.admin.get(`/v1/requests/${id}`);
  const statusOf = (held) => soon(async () => (await read(held)).status);
  const told = () => soon(() => slack.ephemerals.at(-1)?.text);
  return { tenant, slack, linked, hold, read, statusOf, told };
}

test.each([
  ['approve', 'approved'],
  ['deny', 'denied'],
])('a linked decider can %s, and every message then says so', async (verdict, status) => {
  const { tenant, slack, linked, hold, statusOf } = await connected();
  const [ada, bob, viewer] = [await linked('operator', 'Ada'), await linked('admin'), await linked('viewer')];
  const held = await hold();
  const [message] = slack.to(ada.user);
  expect([ada, bob, viewer].map(({ user }) => slack.to(user).length)).toEqual([1, 1, 0]);
  expect(runsOf(message)).toContain(RISKY);
  expect(message.text).not.toContain(RISKY);

  await slack.click(ada.user, message, verdict);
  await statusOf(held).toBe(status);
  await runDueWork();
  expect(slack.messages.map((each) => [runsOf(each)[0], labelsOf(each)])).toEqual(
    Array(2).fill([`agent: ${status} by Ada`, ['Open']]),
  );
  expect(JSON.stringify(slack.messages)).not.toContain(RISKY);
  const entries = (await tenant.admin.get('/v1/ledger/export')).trimEnd().split('\n').map(JSON.parse);
  expect(entries.find(({ event }) => event === `request.${status}`)).toMatchObject({
    actor_id: `user:${ada.id}`,
    payload: { shown_digest: held.digest, via: 'slack' },
  });
});

test("in a route's channel, only a linked member whom the route names counts", async () => {
  const { tenant, slack, linked, hold, statusOf, told } = await connected();
  const [ada, bob, viewer] = [await linked('operator'), await linked('operator'), await linked('viewer')];
  const [gone, stranger] = [await linked('admin'), slack.newUser()];
  await tenant.admin.delete(`/v1/members/${gone.id}`);
  await tenant.setPolicy({ routing: { routes: [{ id: 'pushes', deciders: [ada.email] }] } });
  await tenant.admin.patch('/v1/slack', { channels: [{ route: 'pushes', channel: slack.channel }] });
  const held = await hold();
  expect(slack.messages.map(({ channel }) => channel)).toEqual([slack.channel]);

  expect((await slack.type(stranger, ada.command)).text).toMatch(/used or has expired/);
  for (const [user, why] of [
    [stranger, /not linked.*Sign in/],
    [viewer.user, /viewer/],
    [gone.user, /not linked/],
    [bob.user, /leaves this to/],
  ]) {
    await slack.click(user, slack.messages[0], 'approve');
    await told().toMatch(why);
    expect(slack.ephemerals.at(-1).user).toBe(user);
  }
  await statusOf(held).toBe('held');
  await slack.click(ada.user, slack.messages[0], 'approve');
  await statusOf(held).toBe('approved');
});

test('a message from before an edit approves nothing, and a repeated delivery is one vote', async () => {
  const { tenant, slack, linked, hold, read, statusOf, told } = await connected();
  const [ada, bob, eve] = [
    await linked('operator'),
    await linked('operator'),
    await member(tenant, 'operator'),
  ];
  await tenant.setPolicy({ routing: { routes: [{ id: 'three', quorum: 3 }] } });
  const held = await hold(bash(RISKY));
  const stale = structuredClone(slack.to(ada.user)[0]);
  await vote(eve, held, 'approve', { edit: bash('git push --force origin master') });
  await slack.click(ada.user, stale, 'approve');
  await told().toMatch(/was edited/);
  expect((await read(held)).votes).toHaveLength(1);

  await runDueWork();
  const fresh = structuredClone(slack.to(ada.user)[0]);
  expect(runsOf(fresh)).toContain('git push --force origin master');
  for (let delivery = 0; delivery < 3; delivery++) await slack.click(ada.user, fresh, 'approve', 'the-same');
  await soon(async () => (await read(held)).votes.length).toBe(2);
  await slack.click(bob.user, slack.to(bob.user)[0], 'approve');
  await statusOf(held).toBe('approved');
  expect((await read(held)).votes.map(({ person_id }) => person_id)).toEqual([eve.id, ada.id, bob.id]);
  expect([slack.ephemerals.length, slack.messages.length]).toEqual([1, 2]);
});

test('buttons work after a refresh, and a hold is posted after an outage', async () => {
  const { tenant, slack, linked, hold, statusOf } = await connected();
  const ada = await linked('operator');
  const lastError = () => soon(async () => (await tenant.admin.get('/v1/slack')).app.last_error);
  slack.refresh();
  await soon(() => [slack.connections, slack.open()]).toEqual([4, 2]);

  slack.outage = 503;
  slack.drop();
  await lastError().toMatch(/Buttons do not work/);
  const held = await hold();
  slack.outage = 0;
  await soon(slack.open).toBe(2);
  await runDueWork(later(5));
  await slack.click(ada.user, slack.messages[0], 'approve');
  await statusOf(held).toBe('approved');

  slack.outage = 429;
  await runDueWork();
  slack.outage = 0;
  await runDueWork(later(20));
  expect(labelsOf(slack.messages[0])).toContain('Approve');
  await runDueWork(later(31));
  expect(slack.messages.map(labelsOf)).toEqual([['Open']]);
  await lastError().toBe(null);
});

test('an action is shown as text, masked and whole, or only linked', async () => {
  const { slack, linked, hold } = await connected();
  await linked('operator');
  const markup = `${RISKY} # <!channel> *b* \`\`\` <https://x.test|y> :tada:`;
  const secret = `ghp_${'a1B2'.repeat(9)}`;
  await hold(bash(`${markup} \u202e ${secret}`));
  await hold(bash(`${RISKY} # ${'x'.repeat(3000)}`));
  await hold({ kind: 'question', text: 'Which plan?', options: ['basic', 'pro'] });
  const [short, long, question] = slack.messages;
  expect([runsOf(question), labelsOf(question)]).toEqual([expect.arrayContaining(['Which plan?']), ['Open']]);
  expect(runsOf(short).some((run) => run.startsWith(`${markup} ⟦U+202E⟧ `))).toBe(true);
  expect(JSON.stringify(short)).not.toMatch(new RegExp(`${secret}|"type":"mrkdwn"`));
  expect([labelsOf(short), labelsOf(long)]).toEqual([['Approve', 'Deny', 'Open'], ['Open']]);
  expect(JSON.stringify(long)).not.toContain('xxx');
});

test('tokens are checked and kept encrypted, an app serves one tenant, and disconnecting hangs up', async () => {
  const { tenant, slack, hold } = await connected();
  const other = await newTenant();
  const put = async (who, tokens) =>
    (await who.send('PUT', '/v1/slack', { ...slack.tokens, ...tokens })).body;
  expect((await put(other.admin)).code).toBe('slack_app_taken');
  expect((await put(other.admin, { app_token: 'xapp-wrong' })).detail).toBe(
    'app_token: Slack answered invalid_auth.',
  );
  expect((await put(tenant.operator)).status).toBe(403);
  expect((await tenant.operator.send('POST', '/v1/me/slack')).status).toBe(403);
  for (const token of Object.values(slack.tokens)) expect(await tablesContaining(token)).toEqual([]);

  await tenant.admin.patch('/v1/slack', { channels: [{ route: '*', channel: 'C0000000000' }] });
  await hold();
  const refused = 'C0000000000: Slack answered not_in_channel.';
  expect((await tenant.admin.get('/v1/slack')).app.last_error).toBe(refused);
  expect(await tenant.admin.post('/v1/slack/test')).toEqual({ sent: 0, errors: [refused] });
  await tenant.admin.delete('/v1/slack');
  await soon(slack.open).toBe(0);
});
