import { expect, test } from 'vitest';
import { isPlainlyReadOnly } from './read-only';

const isKnown = (command) => isPlainlyReadOnly({ tool: 'Bash', input: { command } });

test.each([
  'git status && git diff --stat 2>&1 | head -20',
  `cd src; grep -rn "a > b" . | sort -u`,
  "sed -n '1,20p' a.ts",
  "find . -name '*.ts' 2>/dev/null",
])('`%s` needs no survey', (command) => expect(isKnown(command)).toBe(true));

test.each([
  'cat a > b',
  'ls; rm a',
  'ls\nrm a',
  'ls & rm a',
  'echo "$(rm a)"',
  `echo "'"; rm a; echo "'"`,
  'find . -delete',
  'sort -o a a',
  "sed -n '1p' -i a",
  "sed -n '1p' a -i",
  'git diff --output=a',
  'git branch -D a',
  'lsblk',
])('`%s` is surveyed', (command) => expect(isKnown(command)).toBe(false));

test('a tool is known by a name that only reads', () => {
  const tools = ['Read', 'mcp__files__read_file', 'Write', 'mcp__files__get_and_delete'];
  expect(tools.map((tool) => isPlainlyReadOnly({ tool, input: {} }))).toEqual([true, true, false, false]);
});
