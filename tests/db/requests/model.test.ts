// Drives the use cases beside a plain model, with no HTTP so that steps are cheap. TEST_MODEL_STEPS sets how many.
import { randomUUID } from 'node:crypto';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { actorForToken } from '@/lib/auth/key-actor';
import { actorForCookie } from '@/lib/auth/sessions';
import { isProblem } from '@/lib/core/errors';
import { verifyLedger } from '@/lib/core/ledger/verify';
import { updateAgent } from '@/lib/gateway/access/change-agent';
import { createKey, revokeKey } from '@/lib/gateway/access/keys';
import { pauseAll } from '@/lib/gateway/access/pause';
import { rotateKey } from '@/lib/gateway/access/rotate-key';
import { publishPolicy } from '@/lib/gateway/policy/publish';
import { decide } from '@/lib/gateway/requests/decide';
import { liftDenial } from '@/lib/gateway/requests/lift';
import { redeem } from '@/lib/gateway/requests/redeem';
import { submit } from '@/lib/gateway/requests/submit';
import { getRequest } from '@/lib/gateway/requests/wait';
import { withdraw } from '@/lib/gateway/requests/withdraw';
import { changeMember } from '@/lib/gateway/team/members';
import { bash, newTenant, ownerQuery } from '../../support/app';
import { member } from '../team/support';
import { isOpen, Model, POLICIES } from './model';

const IS_LONG = process.env.TEST_MODEL_STEPS !== undefined;
const STEPS_EACH = IS_LONG ? 40 : 7;
const HISTORIES = Math.ceil(Number(process.env.TEST_MODEL_STEPS ?? 1400) / STEPS_EACH);
const HISTORIES_IN_A_TENANT = 100;

const WEIGHTS = {
  submit: 1,
  approve: 9,
  edit: 2,
  deny: 1,
  lift: 1,
  misapprove: 1,
  redeem: 6,
  redeemOther: 1,
  withdraw: 1,
  expire: 1,
  pause: 2,
  resume: 4,
  setMode: 4,
  setPolicy: 4,
  revoke: 1,
  rotate: 1,
  toggleRole: 1,
};
/** Without the bias toward first and last values that fast-check gives its early runs. */
const oneOf = (...values) => fc.noBias(fc.constantFrom(...values));
const step = fc.record({
  verb: oneOf(...Object.entries(WEIGHTS).flatMap(([verb, weight]) => Array(weight).fill(verb))),
  /** 0 is the latest open request. The others count back through all. */
  which: oneOf(0, 0, 0, 1, 2),
  command: oneOf('touch a', 'touch a', 'touch b', 'touch c', 'ls .', 'mkfifo p'),
  person: oneOf(0, 1),
  pause: oneOf('agent', 'agent', 'tenant'),
  mode: oneOf('enforce', 'enforce', 'enforce', 'warn', 'shadow'),
  policy: oneOf(POLICIES[0], POLICIES[2], ...POLICIES),
});

const documentOf = ({ touch, quorum }) => ({
  rules: [
    { id: 'touch', command: 'touch *', decision: touch },
    { id: 'mkfifo', command: 'mkfifo *', decision: 'BLOCK' },
  ],
  routing: { routes: quorum > 1 ? [{ id: 'all', quorum }] : [] },
});

const statusOf = (call) =>
  call.then(
    () => 200,
    (error) => (isProblem(error) ? error.status : Promise.reject(error)),
  );

async function newWorld() {
  const tenant = await newTenant();
  const people = [await member(tenant, 'operator'), await member(tenant, 'operator')];
  const admin = await actorForToken(tenant.admin.token);
  return {
    tenant,
    people,
    admin,
    operator: await actorForToken(tenant.operator.token),
    version: 1,
    models: [],
  };
}

/** One new agent in the world's tenant, and every verb done both to the gateway and to the model. */
async function newHistory(world, { policy, mode }) {
  const { admin, operator, people } = world;
  const model = new Model(policy, mode);
  const name = randomUUID();
  let key = await createKey(admin, { name, scopes: ['request'], mode });
  const agentId = key.agent_id;
  /** Signing in costs a query, so an actor is kept until a control is used. */
  const actors = new Map();
  const signedIn = (name, find) => actors.get(name) ?? actors.set(name, find()).get(name);
  const agent = () => signedIn('agent', () => actorForToken(key.token));
  const vote = async (person, { id, digest }, rest) =>
    decide(await signedIn(person, () => actorForCookie(people[person].session)), id, {
      verdict: 'approve',
      digest,
      ...rest,
    });
  const agree = async (call, expected) => expect(await statusOf(call)).toBe(expected);
  const setPause = (pause, paused) =>
    pause === 'tenant' ? pauseAll(admin, paused) : updateAgent(admin, agentId, { paused });
  const redeemAs = async (request, command) =>
    agree(redeem(await agent(), request.id, bash(command)), model.redeem(request, command));

  const verbs = {
    async submit({ command }) {
      const joinable = model.joinable(command).map(({ id }) => id);
      const { id } = await submit(await agent(), bash(command));
      if (joinable.length > 0) expect(joinable).toContain(id);
      else model.add(id, command);
    },
    approve: ({ request, person }) => agree(vote(person, request), model.approve(request, person)),
    edit: ({ request, person, command }) =>
      agree(vote(person, request, { edit: bash(command) }), model.approve(request, person, command)),
    deny: ({ request, person }) =>
      agree(vote(person, request, { verdict: 'deny' }), model.deny(request, person)),
    lift: ({ request }) => agree(liftDenial(operator, request.id), model.lift(request)),
    async misapprove({ request: { id, digest } }) {
      await agree(decide(await agent(), id, { verdict: 'approve', digest }), 403);
      await agree(decide(operator, id, { verdict: 'approve', digest: 'v1:stale' }), 409);
    },
    redeem: ({ request }) => redeemAs(request, request.command),
    redeemOther: ({ request, command }) => redeemAs(request, command),
    withdraw: async ({ request }) => agree(withdraw(await agent(), request.id), model.withdraw(request)),
    async expire({ request }) {
      await ownerQuery(`update requests set expires_at = now() - interval '1 second' where id = $1`, [
        request.id,
      ]);
      await getRequest(admin, request.id);
      model.expire(request);
    },
  };
  const controls = {
    pause: ({ pause }) => setPause(pause, true).then(() => model.pauses.add(pause)),
    resume: ({ pause }) => setPause(pause, false).then(() => model.resume(pause)),
    setMode: ({ mode }) => updateAgent(admin, agentId, { mode }).then(() => Object.assign(model, { mode })),
    async setPolicy({ policy }) {
      if (policy !== world.policy)
        await publishPolicy(admin, { version: world.version++, document: documentOf(policy) });
      world.policy = model.policy = policy;
    },
    async revoke() {
      await revokeKey(admin, key.id);
      model.revoke();
      await agree(actorForToken(key.token), 401);
      key = await createKey(admin, { name, scopes: ['request'] });
    },
    async rotate() {
      key = await rotateKey(admin, key.id);
    },
    toggleRole: ({ person }) => changeMember(admin, people[person].id, { role: model.toggleRole(person) }),
  };
  for (const [name, control] of Object.entries(controls))
    verbs[name] = (rolled) => control(rolled).then(() => actors.clear());
  await verbs.setPolicy({ policy });
  world.models.push(model);
  /** Leaves the tenant as it was found, with nothing held for later histories to carry. */
  async function end() {
    await revokeKey(admin, key.id);
    if (model.pauses.has('tenant')) await pauseAll(admin, false);
    for (const person of [...model.demoted]) await controls.toggleRole({ person });
  }
  return { model, verbs, agentId, end };
}

const STORED = `select r.id, r.status, r.digest, r.proposal, r.votes, r.voided_votes, p.body as latest,
    (select count(*)::int from ledger_entries e where e.request_id = r.id and e.event = 'request.redeemed') as spent
  from requests r join ledger_payloads p on p.tenant_id = r.tenant_id and p.seq = r.last_seq
  where r.agent_id = $1 order by r.seq`;

async function checkPromises({ people }, { model, agentId }) {
  const rows = await ownerQuery(STORED, [agentId]);
  expect(rows.map(({ id }) => id)).toEqual(model.requests.map(({ id }) => id));
  for (const [index, row] of rows.entries()) {
    const request = Object.assign(model.requests[index], { digest: row.digest });
    const { status, command, votes, voided } = request;
    const latest = JSON.parse(row.latest);
    expect({
      status: row.status,
      command: JSON.parse(row.proposal).input.command,
      // No agent approves, and an approval is for this exact action, once.
      votes: JSON.parse(row.votes).map(({ person_id, digest }) => [person_id, digest]),
      spent: row.spent,
      // No answer before the record, and nothing is rewritten.
      ledger: [latest.status, latest.digest],
      voided: JSON.parse(row.voided_votes ?? '[]').length,
    }).toEqual({
      status,
      command,
      votes: votes.map((person) => [people[person].id, row.digest]),
      spent: status === 'redeemed' ? 1 : 0,
      ledger: [status, row.digest],
      voided,
    });
  }
}

async function checkRecord({ tenant, models }) {
  const requests = models.flatMap((model) => model.requests);
  const lines = (await tenant.admin.get('/v1/ledger/export')).trimEnd().split('\n');
  expect((await verifyLedger(lines)).ok).toBe(true);
  expect(await tenant.admin.get('/v1/oversight')).toMatchObject({
    actions: requests.length,
    interruptions: requests.filter(({ wasHeld }) => wasHeld).length,
    decided: requests.reduce((sum, { votes, voided }) => sum + votes.length + voided, 0),
  });
}

test('random histories of requests and controls keep every promise', {
  timeout: HISTORIES * STEPS_EACH * 300,
}, async () => {
  const reached = new Set();
  let world = await newWorld();
  const steps = fc.array(step, { minLength: STEPS_EACH, maxLength: STEPS_EACH });
  const property = fc.asyncProperty(steps, async ([first, ...rest]) => {
    if (world.models.length === HISTORIES_IN_A_TENANT) world = await checkRecord(world).then(newWorld);
    const history = await newHistory(world, { ...first, policy: POLICIES[first.which === 0 ? 0 : 1] });
    const { model, verbs } = history;
    // Only a pause can hold what a mode lets through, so such an agent begins paused.
    if (first.mode !== 'enforce') await verbs.pause(first);
    for (const rolled of [first, ...rest]) {
      const before = model.requests.map(({ status }) => status);
      const { which } = rolled;
      const request =
        which === 0
          ? model.requests.findLast(isOpen)
          : model.requests.at(-1 - ((which - 1) % model.requests.length));
      const verb = request ? rolled.verb : 'submit';
      await verbs[verb]({ ...rolled, request });
      await checkPromises(world, history);
      for (const [index, { status }] of model.requests.entries())
        if (status !== before[index]) reached.add(`${verb}: ${status}`);
    }
    await history.end();
  });
  await fc.assert(property, { seed: 11, numRuns: HISTORIES, endOnFailure: true });
  await checkRecord(world);
  expect([...reached]).toEqual(
    expect.arrayContaining([
      ...['submit: allowed', 'submit: blocked', 'submit: held', 'deny: denied', 'edit: approved'],
      ...[
        'approve: approved',
        'approve: blocked',
        'redeem: redeemed',
        'redeem: blocked',
        'resume: allowed',
        'resume: blocked',
      ],
      ...['revoke: withdrawn', 'withdraw: withdrawn', 'expire: expired'],
    ]),
  );
});
