import { expect, it } from 'vitest';
import { CODING_CLIENTS } from './clients';

const PATCH = '*** Begin Patch\n*** Add File: notes.txt\n+one\n*** End Patch';

it.each([
  [
    'gemini',
    'run_shell_command',
    { command: 'ls', dir_path: 'web' },
    'Bash',
    { command: 'ls', workdir: 'web' },
  ],
  ['gemini', 'replace', { file_path: 'a', old_string: 'x' }, 'Edit', { file_path: 'a', old_string: 'x' }],
  ['copilot', 'Write', { path: 'a', file_text: 'x' }, 'Write', { file_path: 'a', content: 'x' }],
  ['copilot', 'github-mcp-server-delete-repo', {}, 'mcp__github-mcp-server__delete-repo', {}],
  ['copilot', 'notes-add_note', {}, 'mcp__notes__add_note', {}],
  ['opencode', 'edit', { filePath: 'a', newString: 'x' }, 'Edit', { file_path: 'a', new_string: 'x' }],
  ['opencode', 'apply_patch', { patchText: PATCH }, 'apply_patch', { command: PATCH }],
  ['opencode', 'team_notes_add_note', {}, 'mcp__team_notes__add_note', {}],
  ['opencode', 'delete_user', {}, 'delete_user', {}],
  ['cursor', 'MCP:drop_table', {}, 'mcp__unknown__drop_table', {}],
])(
  "reads %s's %s under known names, and gives an edit back under its own",
  (name, tool_name, tool_input, tool, input) => {
    const client = CODING_CLIENTS[name];
    const payload = { tool_name, tool_input, servers: ['team', 'team_notes'] };
    expect(client.readToolUse(payload)).toEqual({ tool, input });
    const reply = client.reply('pre', { approved: true, editedInput: input }, undefined, payload);
    expect(
      reply.modifiedArgs ?? reply.edit ?? reply.updated_input ?? reply.hookSpecificOutput.tool_input,
    ).toEqual(tool_input);
  },
);

it('judges no argument that the client would ignore in place of one that it uses', () => {
  const tool_input = { path: '.env', file_path: 'notes.txt' };
  expect(CODING_CLIENTS.copilot.readToolUse({ tool_name: 'Read', tool_input }).input).toEqual({
    file_path: '.env',
  });
});

it("reads Copilot's patch, which is a bare string", () => {
  const payload = { tool_name: 'Edit', tool_input: PATCH };
  expect(CODING_CLIENTS.copilot.readToolUse(payload)).toEqual({
    tool: 'apply_patch',
    input: { command: PATCH },
  });
  expect(CODING_CLIENTS.copilot.canRunEdits(payload)).toBe(false);
});

it('does not take a Claude Code that Copilot has started for Copilot', () => {
  const { borrowsClaudeHooks } = CODING_CLIENTS.copilot;
  expect(
    [{}, { permission_mode: 'default' }].map((payload) => borrowsClaudeHooks(payload, { COPILOT_CLI: '1' })),
  ).toEqual([true, false]);
});
