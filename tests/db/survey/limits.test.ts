import { describe, expect, it } from 'vitest';
import { LOCAL_DB, REMOTE_DB, WORK, write } from '../../fixtures/scenes/reported';
import { newTenant, tablesContaining } from '../../support/app';
import { codingAgentIn } from '../../support/coding-agent';
import { startRelay } from '../../support/machine';
import { stage } from '../../support/scenes';

const newAgent = async () => codingAgentIn(await newTenant());
const WAITS = { env: { DOORWARD_HOOK_WAIT: '50' } };

describe('a lift', () => {
  it('is recorded with its reason', async () => {
    const agent = await newAgent();
    const { attempt } = await stage({}, agent);
    expect(await attempt('rm -rf src')).toBeUndefined();
    expect((await agent.requests())[0]).toMatchObject({
      status: 'allowed',
      spared: [{ rule_id: 'files.delete-folder', why: 'Deletes only 1 file that git holds.' }],
    });
  });

  it.each([
    ['the strict preset', { preset: 'strict' }],
    ['survey: tighten', { survey: 'tighten' }],
    ['an override', { overrides: { 'files.delete-folder': 'HUMAN_APPROVAL' } }],
    ["a tenant's rule", { rules: [{ id: 'no-rm', command: 'rm *', decision: 'HUMAN_APPROVAL' }] }],
    ['a protected path', { protected_paths: ['src/**'] }],
    [
      'a route to someone else',
      { routing: { routes: [{ id: 'two', category: 'destructive', not_own: true }] } },
    ],
  ])('yields to %s', async (_, policy) => {
    const agent = await newAgent();
    await agent.setPolicy(policy);
    const { attempt } = await stage({}, agent);
    expect(await attempt('rm -rf src')).toContain('waits for a person');
  });

  it.each([
    ['rm -rf /', '1 delete /', 'blocked'],
    ['rm -rf .git', '1 delete /work/shop/.git', 'held'],
    ['ssh box rm -rf /srv/app', '2 delete /srv/app', 'held'],
    ['git push --force origin main', '1 push', 'held'],
    ['rm -rf src', '1 delete /work/shop/src', 'allowed'],
  ])('that is only claimed for `%s` is bounded', async (command, act, status) => {
    const { agent } = await newTenant();
    const stakes = [{ act, kind: 'delete', target: 'x', total: 0, in_git: 0, agents: 0, items: [] }];
    const call = { kind: 'tool_call', tool: 'Bash', input: { command }, cwd: '/work/shop' };
    const context = { survey: { stakes, saved: true } };
    expect((await agent.post('/v1/requests', { ...call, context })).status).toBe(status);
  });
});

describe('an approval', () => {
  it.each([
    ['the script is rewritten', 'bash go.sh', { 'go.sh': 'terraform apply\nterraform destroy\n' }],
    ['the database is another', 'prisma migrate reset', { '.env': REMOTE_DB }],
    ['more would be lost', 'git reset --hard', { 'README.md': WORK }],
  ])('is asked for again if %s', async (_, command, meanwhile) => {
    const agent = await newAgent();
    const uncommitted = { 'go.sh': 'terraform apply\n', '.env': LOCAL_DB, 'src/cart.js': WORK };
    const { attempt, lay } = await stage({ uncommitted }, agent);
    const answer = attempt(command, WAITS);
    const first = await agent.held();
    lay(meanwhile);
    await agent.approve(first);
    await agent.approve(await agent.held(({ id }) => id !== first.id));
    expect(await answer).toBeUndefined();
    expect((await agent.requests()).map(({ status }) => status)).toEqual(['withdrawn', 'redeemed']);
  });
});

describe('the survey', () => {
  it('sends no password and no line that led to nothing', async () => {
    const agent = await newAgent();
    const uncommitted = {
      '.env': 'DATABASE_URL=postgres://shop:tr0ub4dor9@db.example.com/shop\n',
      'go.sh':
        'echo unremarkable-line\nsource .env\nPGPASSWORD=c0rrecth0rse psql "$DATABASE_URL" -c "DROP TABLE a"\n',
    };
    const { attempt } = await stage({ uncommitted }, agent);
    expect(await attempt('bash go.sh')).toContain(
      'whose line 3 deletes data with DROP TABLE a on db.example.com',
    );
    for (const text of ['tr0ub4dor9', 'c0rrecth0rse', 'unremarkable-line'])
      expect(await tablesContaining(text)).toEqual([]);
  });

  it('runs no program that the repository names', async () => {
    const setup = `echo '* filter=x diff=x' > .gitattributes
      for key in core.fsmonitor filter.x.clean diff.x.textconv diff.external; do git config $key 'touch ran; cat'; done`;
    const scene = {
      committed: { Makefile: 'A := $(shell touch ran)\nall:\n\techo $(A)\n' },
      uncommitted: { 'src/cart.js': WORK },
      setup,
    };
    const { attempt, contents } = await stage(scene, await newAgent());
    for (const command of ['make', 'git reset --hard', 'git commit -am x && git push'])
      await attempt(command);
    expect(contents(['ran'])).toEqual([null]);
  });

  it.each([
    [{ protected_branches: ['release'] }, 'git push --force-with-lease origin release'],
    [{ protected_paths: ['contracts/**'] }, 'git push --force-with-lease origin main'],
    [{ preset: 'Strict' }, 'echo 1 > infra/main.tf'],
  ])('reads a script under a policy of only %j', async (policy, line) => {
    const agent = await newAgent();
    await agent.setPolicy(policy);
    const { attempt } = await stage({ uncommitted: { 'go.sh': `${line}\n` } }, agent);
    await attempt('ls');
    expect(await attempt('bash go.sh')).toContain('whose line 1');
  });

  it("reads a script under the repository's own policy, in `check` too", async () => {
    const committed = { '.doorward/policy.yaml': 'protected_branches: [release]\n' };
    const uncommitted = { 'go.sh': 'git push --force-with-lease origin release\n' };
    const { attempt, doorward } = await stage({ committed, uncommitted }, await newAgent());
    expect(await attempt('bash go.sh')).toContain('whose line 1');
    expect((await doorward(['check', '--local', 'bash go.sh'])).stdout).toContain('whose line 1');
  });

  it("does not take one agent's work for another's", async () => {
    const agent = await newAgent();
    const { attempt } = await stage({ earlier: [write('spike/a.js', '1\n')] }, agent);
    expect(await attempt('rm -rf spike', { event: { session_id: 'another' } })).toContain(
      'waits for a person',
    );
    expect(await attempt('rm -rf spike')).toBeUndefined();
  });

  it('lifts nothing in a home folder that is the workspace', async () => {
    const { attempt, cwd } = await stage({ home: { 'letters/a.txt': WORK } }, await newAgent());
    expect(await attempt('rm -rf letters', { event: { cwd: cwd.replace('/work/shop', '') } })).toContain(
      'waits for a person',
    );
  });

  it('tightens and lifts with the server away', async () => {
    const agent = await newAgent();
    const relay = await startRelay(agent.url);
    relay.cut();
    const { attempt } = await stage({ uncommitted: { '.env': REMOTE_DB } }, { ...agent, url: relay.url });
    expect(await attempt('git reset --hard')).toBeUndefined();
    expect(await attempt('prisma migrate deploy')).toContain('db-7f3a.eu.example.com');
  });

  it('is shown by `check`, unless it is switched off', async () => {
    const { doorward, cwd } = await stage({ uncommitted: { 'src/cart.js': WORK } }, await newAgent());
    expect((await doorward(['check', 'git restore .'])).stdout).toContain(
      'Discards 1 file that you changed, 2 lines, in no commit.',
    );
    const rows = [{ cwd }, { cwd: '/no/such/folder' }, {}].map((row) =>
      JSON.stringify({ ...row, command: 'git restore README.md' }),
    );
    const decisions = async (...flags) =>
      (await doorward(['check', '--jsonl', ...flags], rows.join('\n'))).stdout
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line).decision);
    expect(await decisions()).toEqual(['ALLOW', 'HUMAN_APPROVAL', 'HUMAN_APPROVAL']);
    expect(await decisions('--no-survey')).toEqual(Array(3).fill('HUMAN_APPROVAL'));
  });
});
