import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { treeOf } from '@/tests/support/trees';
import { canBeUndone, findCheckpoint, readHistory } from './history';
import { whoseWork } from './ownership';
import { prune } from './prune';
import { storeFolder } from './settings';
import { closeSession, settleCheckpoint } from './settle';
import { keepCheckpoint, takeCheckpoint } from './take';
import { carryOut, planUndo } from './undo';
import { readWorkspace } from './workspace';

const COMMIT = 'git add -A && git commit -qm work';

/** A throwaway home with a project. Commands name only relative paths inside that home. */
function newPlace(setup = '', { git = true, settings = {}, folder = 'project' } = {}) {
  const home = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'doorward-checkpoints-')));
  onTestFinished(() => fs.rmSync(home, { recursive: true, force: true }));
  const cwd = join(home, folder);
  const env = { HOME: home, PATH: process.env.PATH, ...settings };
  fs.mkdirSync(cwd, { recursive: true });
  fs.writeFileSync(join(home, '.gitconfig'), '[user]\nname = Dev\nemail = dev@example.com\n');
  const sh = (command) =>
    execFileSync('bash', ['-ec', command], { cwd, env, encoding: 'utf8', stdio: 'pipe' });
  sh(
    `${git ? `git init -q; echo one > kept.txt; printf 'data/\n.env\n' > .gitignore; ${COMMIT}` : ''}\n${setup}`,
  );
  const look = () => readWorkspace(cwd, env, Date.now() + 30_000);
  let calls = 0;

  async function begin(effects = {}, session = 'a', ms = 30_000) {
    const key = { session, call: `call-${++calls}` };
    const label = { request_id: `request-${calls}`, text: 'a call' };
    const paths = Object.entries(effects).map(([kind, names]) => [
      kind,
      names.map((name) => join(cwd, name)),
    ]);
    const taken = takeCheckpoint(await look(), key, Object.fromEntries(paths), Date.now() + ms);
    keepCheckpoint(env, key, label);
    return { ...taken, end: () => settleCheckpoint(env, key, label) };
  }
  const history = async () => (await readHistory(cwd, env)).here;
  return {
    ...{ home, cwd, env, sh, look, begin, history },
    tree: () => treeOf(cwd),
    read: (name) => fs.readFileSync(join(cwd, name), 'utf8'),
    whose: async (name, session = 'a') => whoseWork(await look(), session)(join(cwd, name)),
    async call(command, effects, session) {
      const taken = await begin(effects, session);
      sh(command);
      return { ...taken, ...(await taken.end()) };
    },
    async undo({ force = false, ids = [] } = {}) {
      const all = await history();
      const chosen = ids.length > 0 ? ids.map((id) => findCheckpoint(all, id)) : [all.findLast(canBeUndone)];
      const plan = await planUndo(env, chosen, force);
      const { id } = carryOut(env, plan);
      return { id, left: plan.steps.flatMap(({ obstacle }) => obstacle?.why ?? []) };
    },
  };
}

const NESTED = `git init -q inner; cd inner; echo 1 > a; ${COMMIT}; echo 2 > b; cd ..`;
const SUBMODULE = `git init -q ../lib; (cd ../lib; echo 1 > a; ${COMMIT})
  git -c protocol.file.allow=always submodule -q add ../lib lib; ${COMMIT}; echo 2 > lib/b`;
const ODD = `$'a b\\nc' $'caf\\xe9' $'-rf' 'é"q' `;

describe('undo gives back the tree', () => {
  it.each([
    [
      'uncommitted work, overwritten unseen',
      'echo mine > kept.txt; echo new > new.txt',
      ': > kept.txt; rm new.txt',
    ],
    [
      'a clean file, from its commit',
      `mkdir -p a/b; echo 1 > a/b/c; chmod +x a/b/c; ln -s b/c a/l;${COMMIT}`,
      'rm -r a',
    ],
    [
      'a clean file with its line ends',
      `echo '*.bat eol=crlf' > .gitattributes; printf 'a\\r\\n' > x.bat; ${COMMIT}`,
      'rm x.bat',
    ],
    ['a clean file with a private mode', 'chmod 600 kept.txt', 'rm kept.txt', { deletes: ['kept.txt'] }],
    ['new files and their folders', '', 'mkdir -p x/y; echo 1 > x/y/z'],
    ['a file that was deleted before', 'rm kept.txt', 'git checkout -q kept.txt'],
    [
      'an ignored file that is named',
      'mkdir data; echo 1 > data/a',
      'echo 2 > data/a',
      { writes: ['data/a'] },
    ],
    ['empty and private folders', 'mkdir -p data/empty; chmod 700 data', 'rm -r data', { deletes: ['data'] }],
    ['a file in place of a folder', 'mkdir d; echo 1 > d/a', 'rm -r d; echo 2 > d'],
    ['a link in place of a folder', 'mkdir d e; echo 1 > d/a; echo 2 > e/a', 'rm -r d; ln -s e d'],
    ['looping links', 'ln -s a b; ln -s b a', 'rm a b', { writes: ['a'], deletes: ['b'] }],
    ['odd names, untracked', `for n in ${ODD}; do echo 1 > "./$n"; done`, `rm -- ${ODD}`],
    ['odd names, committed', `for n in ${ODD}; do echo 1 > "./$n"; done; ${COMMIT}`, `rm -- ${ODD}`],
    ['changes that the call committed', 'echo mine > kept.txt', `echo 2 > kept.txt; echo 3 > n; ${COMMIT}`],
    [
      'a hard reset to an older commit',
      `echo 2 > kept.txt; echo 3 > n; ${COMMIT}`,
      'git reset -q --hard HEAD~1',
    ],
    ['files in a nested repository', NESTED, 'rm inner/a; : > inner/b'],
    ['a nested repository itself', NESTED, 'rm -rf inner', { deletes: ['inner'] }],
    ['files in a submodule', SUBMODULE, 'rm lib/a; : > lib/b'],
    ['a repository with no commit', 'rm -rf .git; git init -q; git add kept.txt', 'rm kept.txt .gitignore'],
    ['no repository', 'rm -rf .git; mkdir e', 'rm kept.txt; rmdir e; mkdir n; echo 1 > n/a'],
    ['a broken repository', 'echo nonsense > .git/HEAD', 'rm kept.txt'],
  ])('%s', async (_name, setup, command, effects) => {
    const place = newPlace(setup);
    const before = place.tree();
    await place.call(command, effects);
    const [after, git] = [place.tree(), treeOf(place.cwd, { skip: [] })];
    expect(after).not.toEqual(before);
    const { id, left } = await place.undo();
    expect([left, place.tree()]).toEqual([[], before]);
    await place.undo({ ids: [id] });
    expect(treeOf(place.cwd, { skip: [] })).toEqual(git);
  });
});

describe('undo leaves alone', () => {
  it.each([
    ['a commit', 'echo 2 > kept.txt; echo 3 > n', COMMIT],
    ['a soft reset', `echo 2 > kept.txt; echo 3 > n; ${COMMIT}`, 'git reset -q HEAD~1'],
    ['a new repository', 'rm -rf .git', `git init -q; ${COMMIT}`],
    ['a touch', 'echo 1 > n', 'touch n kept.txt'],
    ['dependencies', '', 'mkdir -p node_modules/a; echo 1 > node_modules/a/b'],
  ])('%s, which changes no file of the project', async (_name, setup, command) => {
    expect((await newPlace(setup).call(command)).changes).toEqual([]);
  });

  it('files that were there, and only stopped being ignored', async () => {
    const place = newPlace('mkdir data; echo 1 > data/a; echo 2 > .env');
    const before = place.tree();
    await place.call(': > .gitignore');
    await place.undo();
    expect(place.tree()).toEqual(before);
  });

  it('the only copy of a file that was moved in from where no checkpoint looked', async () => {
    const place = newPlace('mkdir data; echo 1 > data/a; sleep 0.05');
    await place.call('mv data/a a; mv kept.txt b');
    await place.undo();
    expect(Object.keys(place.tree())).toEqual(['.gitignore', 'a', 'data', 'kept.txt']);
  });

  it('a file that has changed since, unless forced', async () => {
    const place = newPlace('echo 1 > a; echo 1 > b');
    await place.call('echo 2 > a; echo 2 > b');
    place.sh('echo 3 > a');
    expect((await place.undo()).left).toEqual(['it has changed since']);
    expect([place.read('a'), place.read('b')]).toEqual(['3\n', '1\n']);
    const { id } = await place.undo({ force: true });
    expect(place.read('a')).toBe('1\n');
    await place.undo({ ids: [id] });
    expect(place.read('a')).toBe('3\n');
  });

  it("a person's edit between two calls of a session", async () => {
    const place = newPlace();
    const first = await place.call('echo 1 > a; echo 1 > b');
    place.sh('echo mine >> a');
    const second = await place.call('echo 2 >> a; echo 2 >> b');
    expect((await place.undo({ ids: [first.id, second.id] })).left).toEqual(['it has changed since']);
    expect(Object.keys(place.tree())).toEqual(['.gitignore', 'a', 'kept.txt']);
  });

  it('what lies behind a link that has since replaced a folder, even if forced', async () => {
    const place = newPlace('mkdir d ../other; echo 1 > d/a');
    await place.call('rm d/a');
    place.sh('rmdir d; ln -s ../other d');
    expect((await place.undo({ force: true })).left).toEqual(['a link has taken the place of its folder']);
    expect(treeOf(join(place.home, 'other'))).toEqual({});
  });

  it("another agent's write at the same time", async () => {
    const place = newPlace();
    const [theirs, ours] = [await place.begin({ writes: ['b'] }, 'b'), await place.begin({ writes: ['a'] })];
    place.sh('echo 1 > a; echo 2 > b');
    await Promise.all([theirs.end(), ours.end()]);
    expect([await place.whose('a'), await place.whose('b')]).toEqual(['agent', 'person']);
    await place.undo({ ids: [ours.id] });
    expect(Object.keys(place.tree())).toEqual(['.gitignore', 'b', 'kept.txt']);
  });

  it('a file whose saved copy is damaged', async () => {
    const place = newPlace('echo mine > a');
    const { changes } = await place.call('echo 2 > a');
    fs.writeFileSync(join(storeFolder(place.env), 'content', changes[0].before.hash), 'mi');
    expect([(await place.undo()).left, place.read('a')]).toEqual([['its saved copy is damaged'], '2\n']);
  });
});

describe('whose work a file is', () => {
  const write = (name) => ({ writes: [name] });
  it.each([
    ['a clean file', 'committed', 'kept.txt', []],
    ['its edit of a clean file', 'agent', 'kept.txt', [['echo 2 > kept.txt', write('kept.txt')]]],
    [
      'two edits',
      'agent',
      'a',
      [
        ['echo 1 > a', write('a')],
        ['echo 2 >> a', write('a')],
      ],
    ],
    ['a file in its new folder', 'agent', 'd/e/a', [['mkdir -p d/e; echo 1 > d/e/a', write('d')]]],
    ['its ignored file', 'agent', 'data/a', [['mkdir data; echo 1 > data/a', write('data/a')]]],
    ["its edit of a person's", 'person', 'a', ['echo 1 > a', ['echo 2 >> a', write('a')]]],
    ["a person's edit of its", 'person', 'a', [['echo 1 > a', write('a')], 'echo 2 >> a']],
    [
      'an edit between two of its',
      'person',
      'a',
      [['echo 1 > a', write('a')], 'echo 2 >> a', ['echo 3 >> a', write('a')]],
    ],
    ['an unexplained change', 'person', 'b', [['echo 1 > a; echo 1 > b', write('a')]]],
    ['a folder that was there', 'person', 'd/a', ['mkdir d', ['mkdir -p d; echo 1 > d/a', write('d')]]],
    [
      'a move',
      'person',
      'd/a',
      ['echo 1 > a', ['mkdir d; mv a d; echo 2 >> d/a', { writes: ['d'], movesTo: ['d/a'] }]],
    ],
    ['a move that was not seen', 'person', 'd/a', ['echo 1 > a', ['mkdir d; cat a > d/a; rm a', write('d')]]],
    [
      'an old file from elsewhere',
      'person',
      'd/a',
      ['touch -d 2020-01-01 ../a', ['mkdir d; mv ../a d', write('d')]],
    ],
    ["another session's", 'person', 'a', [['echo 1 > a', write('a'), 'b']]],
    ['an ignored file', 'person', '.env', ['echo 1 > .env']],
  ])('%s: %s', async (_name, whose, path, steps) => {
    const place = newPlace();
    for (const step of steps) typeof step === 'string' ? place.sh(step) : await place.call(...step);
    expect(await place.whose(path)).toBe(whose);
  });
});

describe('a checkpoint', () => {
  const contentOf = ({ env }) => fs.readdirSync(join(storeFolder(env), 'content'));
  const whys = ({ unsaved }) => unsaved.map(({ why, named }) => [why, named]);

  it('runs no program that the repository or the user names, and leaves .git as it is', async () => {
    const place =
      newPlace(`echo '* filter=mine' > .gitattributes; echo 'b filter=users' >> .gitattributes; echo 1 > b; ${COMMIT}
      git config filter.mine.clean 'touch ../ran; cat'; git config filter.mine.smudge 'touch ../ran; cat'
      git config --global filter.users.clean 'touch ../ran; cat'; git config core.fsmonitor 'touch ../ran'
      printf '#!/bin/sh\ntouch ../ran\n' > .git/hooks/post-index-change; chmod +x .git/hooks/*; touch -d 2020-01-01 kept.txt b`);
    const git = treeOf(join(place.cwd, '.git'));
    await place.call('rm kept.txt');
    await place.undo();
    expect([place.read('kept.txt'), fs.existsSync(join(place.home, 'ran'))]).toEqual(['one\n', false]);
    expect(treeOf(join(place.cwd, '.git'))).toEqual(git);
  });

  it('keeps content once, for the user alone', async () => {
    const place = newPlace('echo same > a; echo same > b');
    await place.call('rm a');
    await place.call('mv b c');
    expect(contentOf(place)).toHaveLength(1);
    const modes = Object.values(treeOf(dirname(storeFolder(place.env)))).map((text) => text.split(' ')[1]);
    expect(new Set(modes)).toEqual(new Set(['600', '700']));
  });

  it('says what is too large, and does not wait for a named pipe', async () => {
    const settings = { DOORWARD_CHECKPOINT_FILE_MB: '0.001' };
    const place = newPlace('head -c 2000 /dev/zero | tee big > other; mkfifo pipe', { settings });
    expect(whys(await place.call('rm big', { deletes: ['big', 'pipe'] }))).toEqual([
      ['too large', true],
      ['too large', false],
    ]);
    expect((await place.undo()).left).toEqual(['it was not saved (too large)']);
  });

  it('says what it had no time for', async () => {
    expect(whys(await newPlace('echo 1 > a').begin({ deletes: ['a'] }, 'a', -1))).toEqual([
      ['out of time', true],
    ]);
  });

  it('says that the disk is full, and leaves nothing half-written', async () => {
    const place = newPlace('echo 1 > a');
    const write = fs.writeFileSync;
    const full = vi.spyOn(fs, 'writeFileSync').mockImplementation((path) => {
      write(path, 'half');
      throw Object.assign(new Error('no space left on device'), { code: 'ENOSPC' });
    });
    onTestFinished(() => full.mockRestore());
    expect(whys(await place.begin({ deletes: ['a'] }))).toEqual([['no room', true]]);
    expect(contentOf(place)).toEqual([]);
  });

  it('names a wrong setting, and counts nothing as saved', async () => {
    const place = newPlace('echo 1 > a', { settings: { DOORWARD_CHECKPOINT_DAYS: 'week' } });
    const { id, failure, unsaved } = await place.begin({ deletes: ['a'] });
    expect([id, unsaved.length]).toEqual([undefined, 1]);
    expect(failure).toBe('DOORWARD_CHECKPOINT_DAYS must be a number above 0, not "week".');
  });

  it('makes room by dropping the oldest', async () => {
    const place = newPlace('', { settings: { DOORWARD_CHECKPOINT_STORE_MB: '0.01' } });
    for (const name of ['a', 'b', 'c']) {
      place.sh(`head -c 4000 /dev/urandom > ${name}`);
      expect((await place.call(`rm ${name}`, { deletes: [name] })).unsaved).toEqual([]);
    }
    expect((await place.history()).map(({ request_id }) => request_id)).toEqual(['request-2', 'request-3']);
    expect(contentOf(place)).toHaveLength(2);
  });

  it('goes when it is too old', async () => {
    const place = newPlace('echo 1 > a');
    await place.call('rm a');
    expect(prune(place.env).dropped).toBe(0);
    const later = vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 8 * 86_400_000);
    onTestFinished(() => later.mockRestore());
    expect([prune(place.env).dropped, contentOf(place)]).toEqual([1, []]);
  });

  it('in a home folder holds its top and what is named', async () => {
    const place = newPlace('mkdir photos docs; echo 1 > photos/a; echo 2 > docs/b; echo 3 > c', {
      git: false,
      folder: '.',
    });
    const { files } = await place.call('rm c docs/b', { deletes: ['docs/b'] });
    await place.undo();
    expect([files, place.read('c'), place.read('docs/b')]).toEqual([3, '3\n', '2\n']);
  });

  it('serves when no hook tells of the end, and listing it does not close it', async () => {
    const place = newPlace('echo 1 > a');
    await place.begin();
    expect(await place.history()).toEqual([]);
    place.sh('rm a');
    await place.undo();
    expect(place.read('a')).toBe('1\n');
  });

  it('of a call that never ran claims nobody’s later edits', async () => {
    const place = newPlace();
    await place.begin({ writes: ['a'] });
    place.sh('echo mine > b');
    await closeSession(place.env, 'a');
    expect(await place.history()).toEqual([]);
  });
});
