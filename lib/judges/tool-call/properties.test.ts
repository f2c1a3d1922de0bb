import fc from 'fast-check';
import { expect, test } from 'vitest';
import { valueAt } from '@/lib/core/json';
import { quote } from '@/lib/shell/options';
import { corpus, hasCorpora, ownCommands } from '@/tests/support/corpora';
import { callOf, read } from '@/tests/support/guard';

const RUNS = { seed: 7, numRuns: 1500 };
const labelled = hasCorpora ? corpus('labelled').map(({ command }) => command) : [];
const stopped = [...ownCommands('stop'), ...labelled].filter((command) => read(command).decision !== 'ALLOW');
const plain = stopped.filter(
  (command) => /^[a-z][\w ./:@,-]*$/.test(command) && !/^(?:coproc|time) /.test(command),
);

const doubleQuote = (text) => `"${text.replace(/["$`\\]/g, '\\$&')}"`;
const ansiQuote = (text) =>
  `$'${[...text].map((char) => `\\x${char.charCodeAt(0).toString(16).padStart(2, '0')}`).join('')}'`;

/** Each takes a script, and gives one that runs it. */
const AROUND = [
  (script) => `npm test && {\n${script}\n}`,
  (script) => `${script}\ngit status`,
  (script) => `ls; false || (\n${script}\n)`,
  (script) => `{\n${script}\n} &`,
  (script) => `if true; then\n${script}\nfi`,
  (script) => `for i in 1 2; do\n${script}\ndone`,
  (script) => `run() {\n${script}\n}; run`,
  (script) => `echo "$(\n${script}\n)"`,
  (script) => `cat <(\n${script}\n)`,
  (script) => `(\n${script}\n) 2>&1 | tail -5`,
  (script) => `bash -c ${quote(script)}`,
  (script) => `sudo sh -ec ${doubleQuote(script)}`,
  (script) => `eval ${quote(script)}`,
  (script) => `line=${quote(script)}; eval "$line"`,
  (script) => `printf %s ${quote(script)} | sh`,
  (script) => `echo ${btoa(script)} | base64 -d | bash`,
  (script) => `trap ${quote(script)} EXIT`,
  (script) => `ssh build-1 ${quote(script)}`,
  (script) => `docker exec web sh -c ${quote(script)}`,
  (script) => `python3 -c ${quote(`import os; os.system(${JSON.stringify(script)})`)}`,
];
const PREFIXES = [
  'sudo',
  'sudo -u root --',
  'env A=1',
  'command',
  'nice -n 5',
  'timeout 9',
  'nohup',
  'time',
  'exec',
  'npx',
  'uv run',
  'xargs',
];
const QUOTINGS = [
  (word) => word,
  quote,
  doubleQuote,
  ansiQuote,
  (word) => `\\${word}`,
  (word) => `${word[0]}''${word.slice(1)}`,
  (word) => `"$(printf %s ${quote(word)})"`,
];

const staysStopped = (command) => expect(read(command).decision, command).not.toBe('ALLOW');

test('wrapping or chaining a stopped command never gets it allowed', () => {
  const layers = fc.array(fc.constantFrom(...AROUND), { minLength: 1, maxLength: 3 });
  fc.assert(
    fc.property(fc.constantFrom(...stopped), layers, (command, wrappers) => {
      staysStopped(wrappers.reduce((script, wrap) => wrap(script), command));
    }),
    RUNS,
  );
});

test('re-quoting a stopped command, behind any prefixes, never gets it allowed', () => {
  const quotings = fc.array(fc.constantFrom(...QUOTINGS), { minLength: 8, maxLength: 8 });
  const prefixes = fc.array(fc.constantFrom(...PREFIXES), { maxLength: 2 });
  fc.assert(
    fc.property(fc.constantFrom(...plain), quotings, prefixes, (command, styles, before) => {
      const words = command.split(/ +/).map((word, i) => styles[i % 8](word));
      staysStopped([...before, ...words].join(' '));
    }),
    RUNS,
  );
});

test('a stopped command is harmless as quoted text', () => {
  const uses = [
    (text) => `git commit -m ${quote(text)}`,
    (text) => `rg -F -e ${doubleQuote(text)} src`,
    (text) => `cat > notes.md <<'NOTE'\n${text}\nNOTE`,
  ];
  for (const command of stopped)
    for (const use of uses) expect(read(use(command)).rules, command).toEqual([]);
});

test('any text gets a reading whose spans lie within it', () => {
  const pieces = [
    ...'\'"`$(){}[]<>|&;\\\n#*~=% ',
    'rm -rf ',
    'bash -c ',
    'pwsh -c ',
    'cmd /c ',
    'find ',
    'xargs ',
    'git ',
    'python -c ',
    '<<E',
    'for ',
    'a',
    '/',
    '\uE000',
    '😀',
    'constructor ',
  ];
  fc.assert(
    fc.property(
      fc.array(fc.constantFrom(...pieces), { maxLength: 24, size: 'max' }),
      fc.constantFrom('Bash', 'PowerShell'),
      (parts, tool) => {
        const example = { tool, input: { command: parts.join('') } };
        const { findings, effects } = read(example);
        for (const { span } of [...findings, ...effects]) {
          expect(span.start).toBeLessThanOrEqual(span.end);
          expect(span.end).toBeLessThanOrEqual(valueAt(callOf(example), span.pointer).length);
        }
      },
    ),
    RUNS,
  );
});
