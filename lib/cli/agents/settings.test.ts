import { execFileSync } from 'node:child_process';
import { lstatSync, mkdtempSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, it, vi } from 'vitest';
import { hookProgram, ourHandlers, readSettings, withHooks, withoutHooks, writeSettings } from './settings';

const folder = mkdtempSync(join(tmpdir(), 'settings-'));
afterAll(() => rmSync(folder, { recursive: true }));

const theirs = { matcher: 'Bash', hooks: [{ type: 'command', command: './lint.sh' }] };
const settings = {
  model: 'opus',
  hooks: { PreToolUse: [theirs], SessionStart: [] },
  permissions: { deny: ['Read(.env)'] },
};

describe.each(['claude', 'codex', 'goose'])('%s', (client) => {
  it('adds its hooks once, and takes away nothing else', () => {
    const installed = withHooks(settings, client);
    expect(installed.hooks.PreToolUse[0]).toEqual(theirs);
    expect(ourHandlers(installed, 'PreToolUse')).toHaveLength(1);
    expect(withHooks(installed, client)).toEqual(installed);
    expect(withoutHooks(installed)).toEqual(settings);
    expect(withoutHooks(withHooks({}, client))).toEqual({});
  });
});

it('keeps its place among hooks that were added later, and replaces an older install', () => {
  vi.stubEnv('DOORWARD_PACKAGE_ROOT', '/old place');
  const old = withHooks({}, 'codex');
  old.hooks.PreToolUse.push(theirs);
  vi.stubEnv('DOORWARD_PACKAGE_ROOT', '/new');
  expect(withHooks(old, 'codex').hooks.PreToolUse).toEqual([
    {
      matcher: '*',
      hooks: [expect.objectContaining({ command: expect.stringContaining('/new/bin/doorward.js') })],
    },
    theirs,
  ]);
});

it("blocks on failure in each client's own spelling, and answers before the client's time is up", () => {
  expect(ourHandlers(withHooks({}, 'claude', 600), 'PreToolUse')).toEqual([
    expect.objectContaining({
      onFailure: 'block',
      timeout: 600,
      command: expect.stringMatching(/--wait 540$/),
    }),
  ]);
  expect(withHooks({}, 'goose').hooks.PreToolUse).toEqual([
    { hooks: [expect.objectContaining({ on_failure: 'block' })] },
  ]);
});

it('quotes its path for the shell', () => {
  vi.stubEnv('DOORWARD_PACKAGE_ROOT', "/it's $HOME");
  const words = execFileSync('sh', ['-c', `printf '%s\\n' ${hookProgram()}`], { encoding: 'utf8' });
  expect(words).toBe(`${process.execPath}\n/it's $HOME/bin/doorward.js\n`);
});

it("keeps a file's link, permissions, indentation and line ends", () => {
  const [real, link] = [join(folder, 'dotfiles.json'), join(folder, 'link.json')];
  writeFileSync(real, '\uFEFF{\r\n\t"model": "opus"\r\n}\r\n', { mode: 0o600 });
  symlinkSync(real, link);
  writeSettings(link, { ...readSettings(link), theme: 'dark' });
  expect(lstatSync(link).isSymbolicLink()).toBe(true);
  expect(statSync(real).mode & 0o777).toBe(0o600);
  expect(readFileSync(real, 'utf8')).toBe('{\r\n\t"model": "opus",\r\n\t"theme": "dark"\r\n}\r\n');
});

it.each([
  ['{\n  "a": 1\n  "b": 2\n}', /bad\.json:3 is not valid JSON/],
  ['{\n  // Mine\n}', /bad\.json:2 has a comment/],
  ['[]', /must be an object/],
  ['{"hooks": {"Stop": {}}}', /a list for each event/],
])('refuses settings that it cannot keep: %j', (text, message) => {
  writeFileSync(join(folder, 'bad.json'), text);
  expect(() => readSettings(join(folder, 'bad.json'))).toThrow(message);
});
