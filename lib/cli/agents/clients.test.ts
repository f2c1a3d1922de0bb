import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { CODING_CLIENTS } from './clients';
import { commandLine, wordsOf } from './command-line';
import { hookProgram } from './settings';

const { claude, codex, goose } = CODING_CLIENTS;

/** Events through which the model runs nothing. An event that could run something needs a hook instead. */
const LEFT_ALONE =
  `PostToolBatch Notification UserPromptExpansion SessionStart SessionEnd StopFailure Interrupt
  SubagentStart SubagentStop PreCompact PostCompact PreModelSwitch PostModelSwitch PermissionRequest PermissionDenied
  Setup TeammateIdle TaskCreated TaskCompleted Elicitation ElicitationResult ConfigChange WorktreeCreate WorktreeRemove
  InstructionsLoaded CwdChanged FileChanged DirectoryAdded MessageDisplay`.split(/\s+/);

it("has considered every event in the Claude Agent SDK's types", () => {
  const types = readFileSync('node_modules/@anthropic-ai/claude-agent-sdk/sdk.d.ts', 'utf8');
  const events = /const HOOK_EVENTS: readonly \[(.*?)\]/s.exec(types)[1].match(/\w+/g);
  expect([...Object.keys(claude.events), ...LEFT_ALONE].sort()).toEqual(events.sort());
});

it("answers a skill's shell line under its own event, and never with an edit", () => {
  const payload = { hook_event_name: 'PreSkillShellCommand' };
  expect(claude.reply('pre', { refusal: 'No.' }, undefined, payload).hookSpecificOutput).toEqual({
    hookEventName: 'PreSkillShellCommand',
    permissionDecision: 'deny',
    permissionDecisionReason: 'No.',
  });
  expect(claude.reply('pre', { approved: true, note: 'Approved.' }, undefined, payload)).toBeUndefined();
  expect(claude.canRunEdits(payload)).toBe(false);
});

it.each([
  [claude, '/etc/claude-code/managed-settings.json', { allowManagedHooksOnly: true }],
  [claude, '/moved/claude/settings.json', { disableAllHooks: true }],
  [codex, '/moved/codex/config.toml', { features: { hooks: false } }],
  [codex, '/etc/codex/requirements.toml', { allow_managed_hooks_only: true }],
  [goose, '/home/dev/.config/goose/settings.json', { disabledPlugins: ['doorward'] }],
  [
    goose,
    '/home/dev/.config/goose/config.yaml',
    { plugins: { '/home/dev/.agents/plugins/doorward': { enabled: false } } },
  ],
])('names the off-switch %# by its file', (client, file, content) => {
  const env = { HOME: '/home/dev', CLAUDE_CONFIG_DIR: '/moved/claude', CODEX_HOME: '/moved/codex' };
  const read = (path) => (path === file ? content : {});
  const readers = { readJson: read, readToml: read, readYaml: read, jsonFilesIn: () => [] };
  const found = client.offSwitches({ env, folder: '/project', hooksFile: client.hooksFile(env), ...readers });
  expect(found.filter((sentence) => sentence.startsWith(file))).toHaveLength(1);
});

it("stores the link that outlasts an upgrade of Homebrew's Node", () => {
  const prefix = mkdtempSync(join(tmpdir(), 'brew-'));
  onTestFinished(() => rmSync(prefix, { recursive: true }));
  const keg = join(prefix, 'Cellar/node@20/20.19.1');
  mkdirSync(join(keg, 'bin'), { recursive: true });
  writeFileSync(join(keg, 'bin/node'), '');
  const execPath = vi.spyOn(process, 'execPath', 'get').mockReturnValue(join(keg, 'bin/node'));
  onTestFinished(() => execPath.mockRestore());
  expect(wordsOf(hookProgram())[0]).toBe(join(keg, 'bin/node'));

  mkdirSync(join(prefix, 'opt'));
  symlinkSync(keg, join(prefix, 'opt/node@20'));
  expect(wordsOf(hookProgram())[0]).toBe(join(prefix, 'opt/node@20/bin/node'));
});

it('begins no word of a command with a quote, and reads its own and older commands back', () => {
  const line = commandLine(['C:\\Program Files\\node.exe', "C:\\Users\\O'Brien\\doorward.js"], 'win32');
  expect(line).toBe(`C:/Program' 'Files/node.exe C:/Users/O"'"Brien/doorward.js`);
  expect(wordsOf(line)).toEqual(['C:/Program Files/node.exe', "C:/Users/O'Brien/doorward.js"]);
  expect(wordsOf(`"C:/a b/node" '/it'\\''s' hook`)).toEqual(['C:/a b/node', "/it's", 'hook']);
});
