// Agents' machines are upgraded later than the server.
import { execFileSync, spawnSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { newTenant, RISKY } from '../../support/app';
import { codingAgentIn } from '../../support/coding-agent';
import { bash, newMachine, startRelay } from '../../support/machine';
import { root, scratchFolder } from '../../support/scratch';

const RELEASE = '6f9dc7a';

function buildRelease(skip) {
  const parts = ['bin', 'lib', 'scripts', 'package.json', 'tsconfig.json'];
  const archive = spawnSync('git', ['archive', RELEASE, ...parts], { cwd: root, maxBuffer: 2 ** 28 });
  skip(archive.status !== 0, `the git history here does not reach back to ${RELEASE}`);
  const folder = scratchFolder('release');
  execFileSync('tar', ['-x', '-C', folder], { input: archive.stdout });
  symlinkSync(join(root, 'node_modules'), join(folder, 'node_modules'));
  execFileSync(process.execPath, ['scripts/build/cli.mjs'], { cwd: folder });
  return join(folder, 'bin/doorward.js');
}

test("release 0.1.0's hook allows, blocks, waits, redeems and uploads", { timeout: 180_000 }, async ({
  skip,
}) => {
  const machine = newMachine({ bin: buildRelease(skip) });
  const tenant = await newTenant();
  const agent = await codingAgentIn(tenant);
  const relay = await startRelay(agent.url);
  await machine.install({ ...agent, url: relay.url });

  const harmless = bash('ls');
  expect(await machine.hook('pre', harmless)).toMatchObject({ code: 0, stdout: '' });
  await machine.hook('post', { ...harmless, hook_event_name: 'PostToolUse', tool_response: { stdout: '' } });
  expect((await machine.hook('pre', bash('rm -rf ~/'))).permissionDecision).toBe('deny');

  for (const [verdict, permission] of [
    ['approve', 'allow'],
    ['deny', 'deny'],
  ]) {
    const { answer } = machine.startHook('pre', bash(`${RISKY} # ${verdict}`));
    await tenant[verdict](await tenant.nextHeld());
    expect((await answer).permissionDecision).toBe(permission);
  }

  relay.cut();
  expect((await machine.hook('pre', bash('pwd'))).code).toBe(0);
  relay.mend();
  for (const command of ['date', 'whoami']) await machine.hook('pre', bash(command));

  const requests = await agent.requests();
  expect(requests.slice(0, 4)).toMatchObject([
    { status: 'allowed', outcome: { ok: true } },
    { status: 'blocked' },
    { status: 'redeemed' },
    { status: 'denied' },
  ]);
  expect(requests.filter(({ origin }) => origin === 'offline')).toMatchObject([
    { status: 'allowed', proposal: { input: { command: 'pwd' } } },
  ]);
});
