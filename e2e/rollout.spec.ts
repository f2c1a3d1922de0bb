import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { hostname, tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { startProvider } from '../tests/support/oidc';
import { caller, startServer } from '../tests/support/server';
import { expectAccessible } from './support/axe';
import { ADMIN, bash, expect, RISKY, test } from './support/fixtures';

const BIN = fileURLToPath(new URL('../bin/doorward.js', import.meta.url));
/** Only ever judged. */
const IN_PRODUCTION = 'kubectl --context prod delete namespace shop';

/** A throwaway home with Claude Code's and Codex's folders, and no program on its PATH. */
function newLaptop() {
  const home = mkdtempSync(join(tmpdir(), 'doorward-laptop-'));
  for (const folder of ['.claude', '.codex', 'project']) mkdirSync(join(home, folder));
  const cwd = join(home, 'project');
  const children = [];
  function run(args, input = '') {
    const child = spawn(process.execPath, [BIN, ...args], { cwd, env: { HOME: home, PATH: '' } });
    children.push(child);
    const running = { printed: '', ended: once(child, 'close').then(([code]) => code) };
    for (const stream of [child.stdout, child.stderr])
      stream.on('data', (text) => {
        running.printed += text;
      });
    child.stdin.end(input);
    return running;
  }
  const propose = (command) =>
    run(
      ['hook', 'pre'],
      JSON.stringify({ session_id: 's', cwd, tool_name: 'Bash', tool_input: { command } }),
    );
  function remove() {
    for (const child of children) child.kill('SIGKILL');
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  }
  return { run, propose, remove };
}

test('a new person goes from single sign-on through connect to deciding their own hold', async ({
  browser,
}) => {
  test.setTimeout(300_000);
  const provider = await startProvider();
  const server = await startServer({
    env: { ...provider.env, DOORWARD_OIDC_GROUPS: 'engineering=member', DOORWARD_PASSWORDS: 'off' },
  });
  provider.register(server.url);
  provider.user = { email: 'nia@example.test', email_verified: true, name: 'Nia', groups: ['engineering'] };
  const [laptop, page] = [newLaptop(), await browser.newPage({ baseURL: server.url })];
  const button = (name) => page.getByRole('button', { name });
  const admin = caller(server.url, ADMIN.token);
  const held = async () => (await admin.get('/v1/requests?status=held')).items;
  async function openOwnHold() {
    await expect.poll(async () => (await held()).length, { timeout: 60_000 }).toBe(2);
    await page.goto(`/requests/${(await held())[0].id}`);
  }

  try {
    const routes = [{ id: 'live', environment: 'production', not_own: true }];
    await admin.put('/v1/policy', { version: 1, document: { minimum_mode: 'enforce', routing: { routes } } });
    const { token } = await admin.post('/v1/keys', { name: 'colleague', scopes: ['request'] });
    const colleagues = await caller(server.url, token).post('/v1/requests', bash(RISKY));

    const connect = laptop.run(['connect', server.url]);
    await expect.poll(() => connect.printed, { timeout: 60_000 }).toContain('Waiting');
    await page.goto(/http\S+/.exec(connect.printed)[0]);
    await expect(page.getByLabel('Password')).toBeHidden();
    await button('Sign in with Acme ID').click();
    await expect(page.getByLabel('Code')).toHaveValue(/code (\S+)\./.exec(connect.printed)[1]);
    await expectAccessible(page);
    await button('Connect this machine').click();
    await expect(page.getByText('is connected, in enforce mode')).toBeVisible();
    expect(await connect.ended).toBe(0);

    await page.goto('/agents');
    await expect(page.getByText(`claude on ${hostname()}`)).toBeVisible();
    await expect(page.getByText(`codex on ${hostname()}`)).toBeVisible();
    await expect(page.getByText('Required by the policy')).toBeVisible();
    await expect(page.getByRole('link', { name: 'colleague' })).toBeHidden();
    await expectAccessible(page);
    const [agent] = (await (await page.request.get('/v1/agents')).json()).items;
    const lowered = await page.request.patch(`/v1/agents/${agent.id}`, { data: { mode: 'shadow' } });
    expect((await lowered.json()).code).toBe('below_minimum_mode');

    await page.goto(`/requests/${colleagues.id}`);
    await expect(page.getByText('has no such request')).toBeVisible();

    const own = laptop.propose(RISKY);
    await openOwnHold();
    await expect(page).toHaveTitle(/^\(1\)/);
    await button(/^Approve/).click();
    expect(await own.ended).toBe(0);
    expect(own.printed).toContain('"allow"');

    laptop.propose(IN_PRODUCTION);
    await openOwnHold();
    await button(/^Approve/).click();
    await expect(page.getByText('someone else must approve')).toBeVisible();
    expect(await held()).toHaveLength(2);

    expect(await laptop.run(['uninstall-hooks', '--client', 'codex']).ended).toBe(0);
    await page.goto('/agents');
    await expect(page.getByText('Hooks removed')).toBeVisible();
  } finally {
    laptop.remove();
    await page.close();
    await server.stop();
    provider.close();
  }
});
