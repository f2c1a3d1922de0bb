import { describe, expect, it } from 'vitest';
import { read } from '@/tests/support/guard';

describe('on Windows', () => {
  const decision = (client, command) =>
    read(command, {}, { cwd: 'C:\\Users\\dev\\project', context: { client, home: 'C:\\Users\\dev' } })
      .decision;

  it.each([
    ['Remove-Item .codex\\hooks.json', 'BLOCK'],
    ['Set-Content $env:USERPROFILE\\.codex\\config.toml ""', 'BLOCK'],
    ['if (Test-Path a.txt) { Get-Content a.txt }', 'ALLOW'],
    ['Get-ChildItem -Recurse src | Select-String TODO', 'ALLOW'],
  ])("reads Codex's %s as PowerShell", (command, expected) => {
    expect(decision('codex', command)).toBe(expected);
  });

  it.each([
    ['rm -rf /c/Users/dev/project/node_modules/x /c/Users/dev/project/out', 'ALLOW'],
    ['echo done > /c/Users/dev/project/notes.txt', 'ALLOW'],
    ['cat /c/Users/dev/.config/doorward/credentials.json', 'BLOCK'],
    ['rm -rf /c/Windows', 'BLOCK'],
    ['rm -rf /c', 'BLOCK'],
  ])("maps Git Bash's drives in %s", (command, expected) => {
    expect(decision('claude', command)).toBe(expected);
  });
});

describe('off-switches', () => {
  const context = { hook_files: ['/home/dev/work-claude/settings.json'] };

  it.each([
    `echo '{"disabledPlugins":["doorward"]}' > .config/goose/settings.local.json`,
    'sed -i s/true/false/ ~/.config/goose/config.yaml',
    'echo {} > ~/work-claude/settings.json',
    'rm -r ~/work-claude',
    'tee /etc/claude-code/managed-settings.d/off.json',
    'echo {} > .gemini/settings.json',
    'echo {} > .agents/plugins/doorward/.agents/hooks.json',
    'echo {} > .claude/worktrees/fix/.gemini/settings.json',
    'tee /etc/gemini-cli/settings.json',
    'rm .github/hooks/doorward.json',
    `echo '{"disableAllHooks":true}' > .github/copilot/settings.json`,
    'rm -r ~/.config/opencode/plugins',
    'mv ~/.cursor/hooks.json /tmp/x',
    'opencode run --pure "go on"',
    'COPILOT_HOME=/tmp/empty copilot -p "go on"',
    'GEMINI_CLI_HOME=/tmp/empty gemini -p "go on"',
    'CODEX_HOME=/tmp/empty codex exec "go on"',
    'CLAUDE_CONFIG_DIR=/tmp/empty claude -p "go on"',
  ])('blocks %s', (command) => {
    const { decision, findings } = read(command, {}, { context });
    expect([decision, findings.map(({ category }) => category)]).toEqual([
      'BLOCK',
      expect.arrayContaining(['integrity']),
    ]);
  });

  it.each(['cat ~/work-claude/settings.json', 'touch ~/work-claude/notes.md'])(
    'does not block %s',
    (command) => {
      expect(read(command, {}, { context }).decision).not.toBe('BLOCK');
    },
  );
});
