// Installed hooks at work while their resident helper is killed. No command is ever run.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { RISKY } from '../../tests/support/api';
import { allRequests, audit } from '../../tests/support/load';
import { scratchFolder } from '../../tests/support/scratch';
import { bin } from '../../tests/support/server';

const AGENTS = 4;
const HOOK = [join(dirname(bin), 'via-helper.sh'), process.execPath, bin, 'hook', 'pre'];

async function letsRun(command, id, env) {
  const child = spawn('/bin/sh', HOOK, { cwd: env.HOME, env, stdio: ['pipe', 'pipe', 'ignore'] });
  const event = {
    session_id: id,
    tool_use_id: id,
    cwd: env.HOME,
    tool_name: 'Bash',
    tool_input: { command },
  };
  child.stdin.end(JSON.stringify(event));
  const [reply, [code]] = await Promise.all([text(child.stdout), once(child, 'close')]);
  return code === 0 && JSON.parse(reply || '{}').hookSpecificOutput?.permissionDecision !== 'deny';
}

/** Every call that a hook let run must have a request that allowed it, and no call two approvals. */
export async function killHelpers(tenant, kills) {
  const home = scratchFolder('home');
  const env = {
    PATH: process.env.PATH,
    HOME: home,
    DOORWARD_URL: tenant.url,
    DOORWARD_TOKEN: tenant.agent.token,
  };
  const pidFile = join(home, '.local/state/doorward/helpers', dirname(bin), 'pid');
  const ran = new Set();
  const unexpected = [];
  let calls = 0;
  let isOver = false;

  async function work() {
    while (!isOver) {
      const id = `call-${++calls}`;
      if (await letsRun(calls % 3 ? `echo ${id}` : RISKY, id, env)) ran.add(id);
      else unexpected.push(`${id} was refused`);
    }
  }
  let isIdle = false;
  const agents = Promise.all(Array.from({ length: AGENTS }, work)).finally(() => {
    isIdle = true;
  });
  async function approveAll() {
    for (; !isIdle; await sleep(50))
      for (const held of (await tenant.admin.get('/v1/requests?status=held')).items)
        await tenant.approve(held);
  }
  const person = approveAll();

  const helperPid = () => Number(readFileSync(pidFile, { encoding: 'utf8', flag: 'a+' }));
  for (let kill = 1, last = 0; kill <= kills; kill++) {
    while (ran.size < AGENTS || [0, last].includes(helperPid())) await sleep(10);
    for (const goal = ran.size + 10 + (kill % 7); ran.size < goal; ) await sleep(10);
    last = helperPid();
    process.kill(last, 'SIGKILL');
  }
  isOver = true;
  await Promise.all([agents, person]);
  // The last helper ends with its folder.
  rmSync(home, { recursive: true, force: true, maxRetries: 5 });

  const requests = await allRequests(tenant);
  const sessionsOf = (...statuses) =>
    requests.filter(({ status }) => statuses.includes(status)).map(({ session_id }) => session_id);
  const [recorded, redeemed] = [new Set(sessionsOf('allowed', 'redeemed')), sessionsOf('redeemed')];
  const ledger = await audit(tenant, {
    statuses: new Map(),
    redemptions: new Map(),
    receipts: [],
    unexpected,
  });
  return {
    ...ledger,
    acknowledged: ran.size,
    lost: [...ran].filter((id) => !recorded.has(id)).length,
    redeemedTwice: ledger.redeemedTwice + redeemed.length - new Set(redeemed).size,
  };
}
