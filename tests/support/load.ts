// Agents that keep working through faults, and the audit of what the server acknowledged to them.
import { verifyLedger } from '@/lib/core/ledger/verify';
import { bash, RISKY } from './api';

const MOST_ROUNDS = 200_000;
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

export function startLoad(tenant, workers = 8) {
  const seen = { statuses: new Map(), redemptions: new Map(), receipts: [], unexpected: [] };
  let isRunning = true;
  let round = 0;

  /** The request, if the server acknowledged the call. */
  async function attempt(caller, path, body) {
    const reply = await caller.send('POST', path, body).catch(() => undefined);
    if (reply?.status === 200) {
      seen.statuses.set(reply.body.id, reply.body.status);
      if (seen.statuses.size % 50 === 0) seen.receipts.push(reply.body.receipt);
      return reply.body;
    }
    if (reply && ![409, 503].includes(reply.status)) seen.unexpected.push(reply.text);
    if (reply?.status !== 409) await pause(50);
    return undefined;
  }

  async function redeemTwice({ id }, proposal) {
    const tries = [1, 2].map(() => attempt(tenant.agent, `/v1/requests/${id}/redeem`, { proposal }));
    seen.redemptions.set(id, (await Promise.all(tries)).filter(Boolean).length);
  }

  async function work() {
    while (isRunning && round++ < MOST_ROUNDS) {
      const proposal = round % 3 ? bash(`echo ${round}`) : bash(RISKY, { session_id: `round-${round}` });
      const request = await attempt(tenant.agent, '/v1/requests', proposal);
      if (request?.status !== 'held') continue;
      const decision = { verdict: 'approve', digest: request.digest };
      if (await attempt(tenant.operator, `/v1/requests/${request.id}/decision`, decision))
        await redeemTwice(request, proposal);
    }
  }
  const done = Promise.all(Array.from({ length: workers }, work));

  return {
    /** Resolves once this many further requests have been acknowledged. */
    async progress(more) {
      const goal = seen.statuses.size + more;
      for (const deadline = Date.now() + 50_000; seen.statuses.size < goal; await pause(10)) {
        if (Date.now() > deadline) throw new Error('The server stopped acknowledging requests.');
      }
    },
    async stop() {
      isRunning = false;
      await done;
      return seen;
    },
  };
}

const STEPS = ['allowed', 'held', 'approved', 'redeemed'];

export async function allRequests({ admin }) {
  const requests = [];
  for (let cursor = ''; cursor !== null; ) {
    const page = await admin.get(`/v1/requests?limit=500&cursor=${cursor}`);
    requests.push(...page.items);
    cursor = page.next_cursor;
  }
  return requests;
}

/** Compares what was acknowledged with the database and with the ledger. */
export async function audit(tenant, seen) {
  const stored = new Map((await allRequests(tenant)).map(({ id, status }) => [id, status]));
  const lines = (await tenant.admin.get('/v1/ledger/export')).trimEnd().split('\n');
  const entries = lines.map((line) => JSON.parse(line));
  const idsOf = (name) => entries.filter(({ event }) => event === name).map(({ request_id }) => request_id);
  const submitted = new Set(idsOf('request.submitted'));
  const redeemed = idsOf('request.redeemed');
  // The stored status may be further on: a commit whose reply was lost.
  const isLost = ([id, status]) =>
    !submitted.has(id) || STEPS.indexOf(stored.get(id)) < STEPS.indexOf(status);
  return {
    acknowledged: seen.statuses.size,
    lost: [...seen.statuses].filter(isLost).length,
    unrecorded: stored.size - submitted.size,
    redeemedTwice:
      [...seen.redemptions.values()].filter((times) => times > 1).length +
      redeemed.length -
      new Set(redeemed).size,
    verifies: (await verifyLedger(lines, { receipts: seen.receipts })).ok,
    unexpected: seen.unexpected.slice(0, 3),
  };
}

export const SOUND = { lost: 0, unrecorded: 0, redeemedTwice: 0, verifies: true, unexpected: [] };
