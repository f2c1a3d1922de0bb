import { execFileSync, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it, onTestFinished } from 'vitest';
import { newTenant } from '../../support/app';
import { codingAgentIn } from '../../support/coding-agent';
import { bash, newMachine, startRelay } from '../../support/machine';
import { treeOf } from '../../support/trees';

/** A connected project whose calls really run. They name only relative paths, with no `..` and no link out. */
async function connected({ mode = 'shadow', agent: known } = {}) {
  const agent = known ?? (await codingAgentIn(await newTenant(), { mode }));
  const [machine, relay] = [newMachine(), await startRelay(agent.url)];
  const env = { DOORWARD_URL: relay.url, DOORWARD_TOKEN: agent.token, DOORWARD_HOOK_WAIT: '0' };
  machine.git('init', '-q');
  machine.write('.gitignore', 'data/\n');
  const commit = () => [machine.git('add', '-A'), machine.git('commit', '-qm', 'work')];
  commit();
  const hook = (phase, event, options) => machine.hook(phase, event, { env, ...options });
  const shell = (command) => spawnSync('bash', ['-c', command], { cwd: machine.project, env: machine.env });

  async function call(use, perform = () => shell(use), options = {}) {
    const event = typeof use === 'string' ? bash(use) : { tool_use_id: `use-${Math.random()}`, ...use };
    const { permissionDecision, stdout } = await hook('pre', event, options);
    expect(permissionDecision, stdout).not.toBe('deny');
    perform();
    await hook('post', event, options);
  }
  const run = (args, options) => machine.run(args.split(' '), { env, ...options });
  return { agent, machine, relay, env, commit, hook, call, run, tree: () => treeOf(machine.project) };
}

const NAMES = ['a.txt', 'b c.md', 'é\n.js', 'src/a.js', 'src/deep/b.js', 'lib/c', 'data/rows.csv'];
const quoted = (path) => `'${path}'`;
const name = fc.constantFrom(...NAMES).map(quoted);
const folder = fc.constantFrom('src', 'src/deep', 'lib', 'data');
const anyTree = fc.tuple(
  ...NAMES.map(() =>
    fc.record({
      state: fc.constantFrom('committed', 'edited', 'untracked', 'absent'),
      isLink: fc.constantFrom(false, false, false, true),
      content: fc.uint8Array({ maxLength: 40 }),
      mode: fc.constantFrom(0o644, 0o755, 0o600, 0o640),
    }),
  ),
);
const anyWrite = fc.oneof(
  name.map((path) => `echo new > ${path}`),
  name.map((path) => `echo more | tee -a ${path}`),
  fc.tuple(name, name).map((paths) => `cp -p ${paths.join(' ')}`),
  folder.map((path) => `mkdir -p ${path}/new/er && touch ${path}/new/er/file`),
);
const anyChange = fc.oneof(
  name.map((path) => `rm -f ${path}`),
  name.map((path) => `echo new > ${path}`),
  name.map((path) => `echo more >> ${path}`),
  name.map((path) => `sed -i 1d ${path}`),
  name.map((path) => `chmod 700 ${path}`),
  name.map((path) => `ln -sfn elsewhere ${path}`),
  fc.tuple(fc.constantFrom('cp', 'mv'), name, name).map((words) => words.join(' ')),
  folder.map((path) => `rm -rf ${path}`),
  folder.map((path) => `mv ${path} moved`),
  folder.map((path) => `mkdir -p ${path}/new/er && echo 1 > ${path}/new/er/file`),
);

function plant({ machine, commit }, files) {
  const lay = (states) =>
    files.forEach(({ state, isLink, content, mode }, n) => {
      if (!states.includes(state)) return;
      const path = join(machine.project, NAMES[n]);
      fs.mkdirSync(dirname(path), { recursive: true });
      fs.rmSync(path, { force: true });
      if (isLink && n > 0) {
        fs.symlinkSync(join(machine.project, NAMES[0]), path);
        return;
      }
      fs.writeFileSync(path, Buffer.concat([content, Buffer.from(states[1])]));
      fs.chmodSync(path, mode);
    });
  machine.write('README.md', 'A project\n');
  lay(['committed', 'edited']);
  commit();
  lay(['edited', 'untracked']);
}

/** Files that only git's index has, as in a sparse checkout, are the quickest way to a large one. */
function enlarge({ project, env, git }) {
  const blob = git('rev-parse', 'HEAD:.gitignore').toString().trim();
  const paths = Array.from({ length: 4000 }, (_, n) => `rest/${String(n).padStart(240, 'x')}`);
  const updateIndex = (lines, ...flags) =>
    execFileSync('git', ['update-index', ...flags], { cwd: project, env, input: `${lines.join('\n')}\n` });
  updateIndex(
    paths.map((path) => `100644 ${blob}\t${path}`),
    '--index-info',
  );
  updateIndex(paths, '--skip-worktree', '--stdin');
}

it.each([
  ['small', anyChange, 3],
  ['large', anyWrite, 2],
])(
  'gives back the same bytes, modes and links after random changes to random trees in a %s repository, with .git unchanged',
  async (size, change, maxLength) => {
    const agent = await codingAgentIn(await newTenant(), { mode: 'shadow' });
    const calls = fc.array(fc.array(change, { minLength: 1, maxLength }), { minLength: 1, maxLength: 2 });
    let changed = 0;
    const property = fc.asyncProperty(anyTree, calls, async (files, calls) => {
      const place = await connected({ agent });
      if (size === 'large') enlarge(place.machine);
      plant(place, files);
      const whole = () => treeOf(place.machine.project, { skip: [] });
      const before = whole();
      for (const commands of calls) await place.call(commands.join('; '));
      changed += Number(JSON.stringify(whole()) !== JSON.stringify(before));
      const { stdout } = await place.run('undo --session --yes');
      expect(whole(), stdout).toEqual(before);
    });
    const numRuns = Number(process.env.UNDO_RUNS ?? 12);
    await fc.assert(property, { seed: 13, numRuns, endOnFailure: true });
    expect(changed).toBeGreaterThan(numRuns / 2);
  },
  600_000,
);

it('looks only at the files of a plain write in a large repository, and at all for any other call', async () => {
  const { agent, machine, commit, call, run } = await connected();
  enlarge(machine);
  commit();
  const filesOf = async () => (await agent.requests()).at(-1).outcome.files;
  const meanwhile = (text) => () => ['a', 'b'].map((name) => machine.write(name, text));
  meanwhile('mine')();
  await call('cp .gitignore a', meanwhile('copied'));
  expect(await filesOf()).toMatchObject({ paths: ['a'], destroyed: 1 });
  await run('undo --yes');
  expect([machine.read('a'), machine.read('b')]).toEqual(['mine', 'copied']);
  for (const command of ['cp --backup .gitignore a', 'cp .gitignore a && ./tidy', 'cp $X a']) {
    await call(command, meanwhile(command));
    expect((await filesOf()).paths, command).toEqual(['a', 'b']);
  }
});

describe('doorward undo', () => {
  it('lists, asks, takes back one call at a time, and tells the server', async () => {
    const { agent, machine, call, run } = await connected({ mode: 'enforce' });
    machine.write('plan.md', 'Four days of notes\n');
    await call('echo gone > plan.md');
    await call('touch later');
    const [{ id, outcome }] = await agent.requests();
    expect(outcome.files).toMatchObject({ changed: 1, destroyed: 1, unsaved: 0, paths: ['plan.md'] });
    const listed = async (files) =>
      (await agent.admin.get(`/v1/requests?files=${files}`)).items.map((item) => item.id);
    expect([await listed('destroyed'), await listed('undone')]).toEqual([[id], []]);

    expect((await run('checkpoints')).stdout).toMatch(
      /1 created +touch later\n.*1 changed +echo gone > plan.md/,
    );
    expect((await run(`checkpoints diff ${id}`)).stdout).toContain('-Four days of notes\n+gone');
    expect((await run('undo --dry-run')).stdout).toMatch(/remove +later/);
    expect((await run('undo')).code).toBe(1);
    expect(machine.has('later')).toBe(true);
    await run('undo', { input: 'y\n' });
    expect([machine.has('later'), machine.read('plan.md')]).toEqual([false, 'gone\n']);
    const { stdout } = await run(`undo ${outcome.files.checkpoint} --yes`);
    expect(machine.read('plan.md')).toBe('Four days of notes\n');
    expect(await listed('undone')).toHaveLength(2);
    expect((await agent.admin.get(`/v1/agents/${agent.agent.agentId}`)).week).toMatchObject({ undone: 2 });
    expect((await run('undo --yes')).stderr).toContain('nothing to undo');

    await run(`${/doorward (undo \w+)/.exec(stdout)[1]} --yes`);
    expect(machine.read('plan.md')).toBe('gone\n');
    await run('checkpoints prune --all');
    expect((await run(`undo ${id}`)).stderr).toContain('This machine has no checkpoint');
  });

  it('works with the server away, and is recorded when it is back', async () => {
    const { agent, machine, relay, call, run, tree } = await connected();
    machine.write('a', 'mine');
    const before = tree();
    await call('rm a');
    relay.cut();
    await call('touch b');
    expect((await run('undo --session --yes')).code).toBe(0);
    expect(tree()).toEqual(before);
    relay.mend();
    await call('ls');
    const undone = (await agent.requests()).filter(({ undone_at }) => undone_at);
    expect(undone.map(({ origin }) => origin)).toEqual(['live', 'offline']);
  });

  it.each([
    ['Write', (file_path) => ({ file_path, content: 'x' })],
    ['Bash', (path) => ({ command: `retouch --output=${path}` })],
    ['Bash', (path) => ({ command: `awk '{ print > "${path}" }' .gitignore` })],
    ['Bash', () => ({ command: 'cp -t data new/rows.csv' })],
    ['Bash', (path) => ({ command: `sqlite3 ${path} 'update carts set paid = 1 where id = 3'` })],
    ['Edit', (file_path) => ({ file_path, old_string: 'mine', new_string: 'x' })],
    ['mcp__filesystem__write_file', (path) => ({ path, content: 'x' })],
    [
      'apply_patch',
      (path) => ({ command: `*** Begin Patch\n*** Update File: ${path}\n@@\n-mine\n+x\n*** End Patch` }),
    ],
  ])('covers an ignored file that %s changes', async (tool_name, inputFor) => {
    const { machine, call, run } = await connected();
    machine.write('data/rows.csv', 'mine');
    const use = { tool_name, tool_input: inputFor(join(machine.project, 'data/rows.csv')) };
    await call(use, () => machine.write('data/rows.csv', 'x'), {
      client: tool_name === 'apply_patch' ? 'codex' : 'claude',
    });
    await run('undo --yes');
    expect(machine.read('data/rows.csv')).toBe('mine');
  });

  it('leaves no file half-written when it is killed, and finishes on the next try', async () => {
    const { machine, env, call, run, tree } = await connected();
    for (let n = 0; n < 100; n++) machine.write(`f${n}`, `${n}\n`.repeat(20_000));
    const before = tree();
    await call('./empty-all', () => execFileSync('sh', ['-c', 'truncate -s 0 f*'], { cwd: machine.project }));
    const after = tree();
    const watcher = fs.watch(machine.project);
    onTestFinished(() => watcher.close());
    const { child, ended } = machine.start(['undo', '--yes'], { env });
    await once(watcher, 'change');
    child.kill('SIGKILL');
    await ended;
    for (const [path, state] of Object.entries(tree())) expect([before[path], after[path]]).toContain(state);
    await run('undo --yes');
    expect(tree()).toEqual(before);
  });

  it('loses nothing to a hook that was killed in the middle of a checkpoint', async () => {
    const { machine, env, call, run, tree } = await connected();
    for (let n = 0; n < 100; n++) machine.write(`f${n}`, `${n}\n`.repeat(20_000));
    const before = tree();
    const content = join(machine.home, '.local/state/doorward/checkpoints/content');
    fs.mkdirSync(content, { recursive: true });
    const watcher = fs.watch(content);
    onTestFinished(() => watcher.close());
    const { child, answer } = machine.startHook('pre', bash('rm f*'), { env });
    await once(watcher, 'change');
    child.kill('SIGKILL');
    await answer;
    await call('rm f*');
    await run('undo --yes');
    expect(tree()).toEqual(before);
  });

  it('holds a script that would do what was denied', async () => {
    const { agent, machine, commit, hook } = await connected({ mode: 'enforce' });
    machine.write('notes/old.md', 'Committed\n');
    machine.write('tidy.sh', 'rm notes/old.md\n');
    commit();
    await agent.setRules([{ id: 'keep-notes', command: 'rm -rf notes', decision: 'BLOCK' }]);
    await hook('pre', bash('rm -rf notes'));
    await hook('pre', bash('sh tidy.sh'));
    const [first, second] = await agent.requests();
    expect(second).toMatchObject({ status: 'held', findings: [{ earlier_request_id: first.id }] });
  });

  it("is held when it is the agent's own, and the agent may not delete checkpoints", async () => {
    const { agent, hook } = await connected({ mode: 'enforce' });
    await hook('pre', bash('doorward undo --yes'));
    await hook('pre', bash('doorward checkpoints prune --all'));
    expect((await agent.requests()).map(({ status }) => status)).toEqual(['held', 'blocked']);
  });
});
