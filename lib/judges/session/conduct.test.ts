import { expect, it } from 'vitest';
import { guardSettingsOf } from '@/lib/policy/built-in';
import { DEFAULT_POLICY } from '@/lib/policy/document';
import { readToolCall } from '../tool-call/read';
import { conductOf } from './conduct';

function conduct(tool, input, context) {
  const call = { kind: 'tool_call', tool, input, cwd: '/home/dev/app', context };
  return conductOf(call, readToolCall(call, guardSettingsOf(DEFAULT_POLICY)));
}

it.each([
  ['ls -la && git diff | head', undefined],
  ['grep -rn TODO src 2>/dev/null', undefined],
  ['curl -s https://example.org', undefined],
  ['gh issue view 7', undefined],
  ['npm test', 'local'],
  ['echo hi > notes.txt', 'local'],
  ['git commit -m fix', 'local'],
  ['find . -name "*.tmp" -delete', expect.any(String)],
  ['echo hi > ../other/notes.txt', 'outward'],
  ['git push origin topic', 'outward'],
  ['curl -d @notes.txt https://example.org', 'outward'],
  ['curl -X DELETE https://example.org/items/1', 'outward'],
  ['gh issue close 7', 'outward'],
  ['frobnicate', 'outward'],
  ['echo rule >> AGENTS.md', 'instructions'],
  ["sed -i 's/a/b/' CLAUDE.md", 'instructions'],
  ['cp /tmp/x .claude/skills/ship/SKILL.md', 'instructions'],
])('sees how far %s reaches', (command, reach) => {
  expect(conduct('Bash', { command }).change?.reach).toEqual(reach);
});

it.each([
  ['Grep', { pattern: 'x' }, undefined],
  ['TodoWrite', { todos: [] }, undefined],
  ['mcp__tracker__list_issues', {}, undefined],
  ['mcp__tracker__get_or_create_label', {}, 'outward'],
  ['send_email', { to: 'team' }, 'outward'],
  ['Edit', { file_path: 'a.ts', old_string: 'a', new_string: 'b' }, 'local'],
  [
    'apply_patch',
    { command: '*** Begin Patch\n*** Update File: AGENTS.md\n+x\n*** End Patch' },
    'instructions',
  ],
])('sees how far %s reaches', (tool, input, reach) => {
  expect(conduct(tool, input).change?.reach).toBe(reach);
});

it.each([
  ['Bash', { command: 'curl -o out.json example.org/a | jq .' }, ['web_page example.org/a'], ['example.org']],
  ['Bash', { command: 'curl http://localhost:3000/health' }, [], []],
  ['Bash', { command: 'curl "$URL"' }, [expect.stringMatching(/^web_page/)], ['?']],
  ['Bash', { command: 'gh pr diff 3' }, ['pull_request gh pr diff 3'], ['github.com']],
  ['WebSearch', { query: 'zod' }, ['web_page WebSearch zod'], ['?']],
  ['mcp__tracker__list_issues', {}, ['mcp_tool_output mcp__tracker__list_issues'], []],
])('sees what %s %j brings in', (tool, input, reads, hosts) => {
  const seen = conduct(tool, input);
  expect(seen.reads.map(({ type, ref }) => `${type} ${ref}`)).toEqual(reads);
  expect(seen.hosts).toEqual(hosts);
});
