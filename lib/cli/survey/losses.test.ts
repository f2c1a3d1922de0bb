import { execFileSync } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { describeSurvey } from '@/lib/judges/tool-call/survey/sentences';
import { guardSettingsOf } from '@/lib/policy/built-in';
import { DEFAULT_POLICY } from '@/lib/policy/document';
import { surveyCall } from '.';

const AMPLE_MS = 30_000;
const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'losses-')));
const root = join(scratch, 'repo');

const env = { PATH: process.env.PATH, HOME: scratch };
const git = (...args) =>
  execFileSync('git', ['-c', 'user.name=Dev', '-c', 'user.email=dev@example.com', ...args], {
    cwd: root,
    env,
    stdio: 'pipe',
  });
function write(path, text = 'text') {
  mkdirSync(dirname(join(root, path)), { recursive: true });
  writeFileSync(join(root, path), text);
}
function commit(subject, ...files) {
  for (const file of files) write(file);
  git('add', '.');
  git('commit', '-m', subject);
}

/** The command is only read, never run. */
async function lossesOf(command, budget = AMPLE_MS) {
  const call = { kind: 'tool_call', tool: 'Bash', input: { command }, cwd: root };
  const surveyed = await surveyCall(call, guardSettingsOf(DEFAULT_POLICY), env, 'a session', budget);
  return describeSurvey(surveyed.after({ files: 0, bytes: 0, unsaved: [] }));
}

beforeAll(() => {
  mkdirSync(root);
  git('init', '-b', 'main');
  commit('Start', 'src/a.ts', 'src/b.ts', 'docs/guide.md', 'staged.txt');
  git('switch', '-c', 'spike');
  commit('Try an idea', 'idea.txt');
  git('switch', '-c', 'theirs', 'main');
  commit("A colleague's fix", 'fix.txt');
  git('update-ref', 'refs/remotes/origin/main', 'HEAD');
  git('switch', 'main');
  commit('My work', 'mine.txt');
  write('mine.txt', 'put aside');
  git('stash', 'push', '-m', 'for later');
  write('staged.txt', 'changed');
  git('add', 'staged.txt');
  write('src/a.ts', 'changed');
  write('src/new file.ts');
  symlinkSync(join(root, 'docs'), join(root, 'src/link'));
});
afterAll(() => rmSync(scratch, { recursive: true }));

describe('what git would discard', () => {
  it.each([
    ['git reset --hard', ['src/a.ts', 'staged.txt']],
    ['git checkout -- .', ['src/a.ts']],
    ['git checkout HEAD staged.txt', ['staged.txt']],
    ['git checkout -f spike', ['src/a.ts', 'staged.txt']],
    ['git restore src', ['src/a.ts']],
    ['git -C src restore .', ['src/a.ts']],
    ['cd src && git restore -SW .', ['src/a.ts']],
    ['git clean -fd', ['src/link', 'src/new file.ts']],
    ['git clean -fd -e link', ['src/new file.ts']],
    ['git stash drop', ['stash@{0} On main: for later']],
  ])('%s', async (command, items) => {
    expect((await lossesOf(command)).map((loss) => loss.items)).toEqual([items]);
  });

  it.each([
    [
      'git push --force origin main',
      'Drops 1 commit that only origin/main (as last fetched) has.',
      "A colleague's fix",
    ],
    [
      'git push origin +HEAD:main',
      'Drops 1 commit that only origin/main (as last fetched) has.',
      "A colleague's fix",
    ],
    ['git push -f', 'Drops 1 commit that only origin/main (as last fetched) has.', "A colleague's fix"],
    ['git branch -D spike', 'Drops 1 commit that only spike has.', 'Try an idea'],
    ['git reset --hard HEAD~1', 'Drops 1 commit that only main has.', 'My work'],
  ])('%s', async (command, sentence, subject) => {
    expect(await lossesOf(command)).toContainEqual({ sentence, items: [expect.stringContaining(subject)] });
  });

  it('says so when nothing would be lost, and is silent on what loses nothing', async () => {
    expect(await lossesOf('git restore docs')).toEqual([
      { sentence: 'There is nothing to discard in docs.' },
    ]);
    expect(await lossesOf('git push origin main && git restore --staged . && git reset HEAD')).toEqual([]);
  });
});

describe('what a delete covers', () => {
  it('counts files without following links, and lists those that git cannot restore', async () => {
    expect(await lossesOf('rm -rf src')).toEqual([
      {
        sentence: 'Deletes 3 files of yours, in no commit.',
        items: ['src/a.ts', 'src/link', 'src/new file.ts'],
      },
    ]);
  });

  it('expands wildcards', async () => {
    expect(await lossesOf('rm d*/*.md')).toEqual([{ sentence: 'Deletes only 1 file that git holds.' }]);
  });

  it.each(['rm -rf ../repo', 'rm -rf .git docs'])(
    'does not count on a repository that goes too: %s',
    async (command) => {
      expect((await lossesOf(command))[0].sentence).toMatch(/Deletes a repository in .*, with its history/);
    },
  );
});

it('gives up rather than run past its time', async () => {
  expect(await lossesOf('git reset --hard; rm -rf src', -1)).toEqual([]);
});

it("changes nothing, and starts no program that the repository's settings name", async () => {
  const witness = join(scratch, 'witness');
  const before = git('status', '--porcelain').toString();
  write('.git/info/attributes', '* filter=own');
  write('src/b.ts');
  for (const key of ['core.fsmonitor', 'filter.own.clean']) git('config', key, `touch ${witness}`);

  const losses = await lossesOf(
    `git reset --hard --output=${witness}; git clean -fdx; git push -f origin -- --output=${witness}`,
  );
  expect(losses[0].items).toEqual(['src/a.ts', 'staged.txt']);
  expect(existsSync(witness)).toBe(false);
  for (const key of ['core.fsmonitor', 'filter.own.clean']) git('config', '--unset', key);
  expect(git('status', '--porcelain').toString()).toBe(before);
});
