import { cpSync, existsSync, readFileSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { newTenant } from '@/tests/support/app';
import { bash, newMachine } from '@/tests/support/machine';
import { root, scratchFolder } from '@/tests/support/scratch';

const RISKY = 'git push --force origin main';
const PATIENCE = { timeout: 30_000 };

async function withHelper(machine = newMachine()) {
  const tenant = await newTenant();
  await machine.install(tenant.agent);
  const pid = await machine.startHelper();
  const start = (event, env = {}) => machine.startHook('pre', event, { installed: true, env });
  return { tenant, machine, pid, start };
}

/** Node cannot start with this, so an answer can only be the helper's. */
const NO_NODE = { NODE_OPTIONS: '--require /nonexistent' };

it('is what install-hooks writes, and answers without starting Node', async () => {
  const { tenant, machine, start } = await withHelper();
  expect(machine.read('.claude/settings.json')).toMatch(/via-helper\.sh \S+ \S+doorward\.js hook pre/);
  expect(await start(bash('ls'), NO_NODE).answer).toMatchObject({ code: 0, stdout: '' });
  expect(await start(bash('rm -rf ~/'), NO_NODE).answer).toMatchObject({ permissionDecision: 'deny' });
  expect((await tenant.admin.get('/v1/requests')).items).toHaveLength(2);
  expect(statSync(machine.helperFolder).mode & 0o777).toBe(0o700);
});

it("takes each call's own environment and text as they are, and keeps none of the environment", async () => {
  const { tenant, machine, start } = await withHelper();
  const other = await newTenant();
  const command = "echo '$(a) `b` \\n %s é'\n# INPUT";
  const env = {
    ...NO_NODE,
    DOORWARD_URL: other.url,
    DOORWARD_TOKEN: other.agent.token,
    ODD: 'kept=\nnowhere',
  };
  await start(bash(command), env).answer;
  await start(bash('ls'), NO_NODE).answer;
  const commandsOf = async ({ admin }) =>
    (await admin.get('/v1/requests')).items.map(({ proposal }) => proposal.input.command);
  expect([await commandsOf(other), await commandsOf(tenant)]).toEqual([[command], ['ls']]);
  expect(machine.textUnder(machine.home)).not.toContain('nowhere');
});

it('says what it waits for, and passes on an edit', async () => {
  const { tenant, start } = await withHelper();
  const hook = start(bash(RISKY), NO_NODE);
  const held = await tenant.nextHeld();
  await expect.poll(() => hook.printed.stderr, PATIENCE).toContain(held.url);
  await tenant.approve(held, { edit: { ...held.proposal, input: { command: 'git push origin "a\\b"' } } });
  expect((await hook.answer).updatedInput).toEqual({ command: 'git push origin "a\\b"' });
});

it.each([
  ['approve', 'allow'],
  ['deny', 'deny'],
])('killed in a hold, leaves the call waiting for the person, who may %s', async (verdict, decision) => {
  const { tenant, machine, pid, start } = await withHelper();
  const hook = start(bash(RISKY));
  const held = await tenant.nextHeld();
  await expect.poll(() => hook.printed.stderr, PATIENCE).toContain(held.url);
  process.kill(pid, 'SIGKILL');
  await expect.poll(() => hook.printed.stderr.split(held.url), PATIENCE).toHaveLength(3);
  await tenant[verdict](held);
  expect(await hook.answer).toMatchObject({ code: 0, permissionDecision: decision });
  expect((await tenant.admin.get('/v1/requests')).items).toHaveLength(1);
  const successor = () => Number(readFileSync(join(machine.helperFolder, 'pid'), 'utf8'));
  await expect.poll(successor, PATIENCE).not.toBe(pid);
});

it('dead between redeeming and answering, has nobody asked again, though a later call is', async () => {
  const { tenant, machine, start } = await withHelper();
  const [event, began] = [bash(RISKY), Date.now()];
  const first = start(event);
  await tenant.approve(await tenant.nextHeld());
  await first.answer;
  const fallBack = (since) =>
    machine.hook('pre', event, { env: { DOORWARD_HOOK_BEGAN: String(since), DOORWARD_HOOK_WAIT: '0' } });
  expect(await fallBack(began)).toMatchObject({ permissionDecision: 'allow' });
  expect((await tenant.admin.get('/v1/requests')).items).toHaveLength(1);
  expect(await fallBack(Date.now())).toMatchObject({ permissionDecision: 'deny' });
});

it('withdraws a hold whose hook the client has ended', async () => {
  const { tenant, start } = await withHelper();
  const hook = start(bash(RISKY), NO_NODE);
  const { id } = await tenant.nextHeld();
  hook.child.kill('SIGKILL');
  expect((await tenant.admin.get(`/v1/requests/${id}?wait=30`)).status).toBe('withdrawn');
});

it('gives way when Doorward is upgraded', async () => {
  const copy = scratchFolder('upgraded');
  for (const part of ['bin', 'dist/cli', 'package.json'])
    cpSync(join(root, part), join(copy, part), { recursive: true });
  const { machine, start } = await withHelper(newMachine({ bin: join(copy, 'bin/doorward.js') }));
  utimesSync(join(copy, 'dist/cli/hook.cjs'), new Date(0), new Date(0));
  expect((await start(bash('ls'), NO_NODE).answer).stderr).toContain('/nonexistent');
  await expect.poll(() => existsSync(join(machine.helperFolder, 'socket')), PATIENCE).toBe(false);
});
