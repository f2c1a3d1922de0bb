import { join } from 'node:path';
import type { Act } from '@/lib/judges/tool-call/report';
import { gitCall } from '@/lib/judges/tool-call/survey/git-questions';
import { findSecrets, MASK, maskText } from '@/lib/masking';
import { findKnownFormats } from '@/lib/masking/formats';
import { isDotenvPath, looksRandom } from '@/lib/masking/names';
import type { Range } from '@/lib/masking/ranges';
import { hasHole } from '@/lib/shell/holes';
import type { Line } from '@/lib/wire/survey';
import { fieldsOf, realPath, statOf } from '../checkpoints/disk';
import { type Machine, textOf } from './machine';

const MOST_LEAKS = 20;
const LONGEST_LINE = 2000;
const PLACEHOLDER =
  /example|sample|placeholder|change.?(?:me|this)|replace|your|dummy|fake|mock|test|todo|insecure|secret|password|x{4}|0{6}|123456|abcdef|\.{3}|[<{$*]/i;
const NEARBY = /@(?:localhost|127\.0\.0\.1|\[::1\]|[a-z_-]+)(?:[:/]|$)/;
const FIXTURES =
  /(?:^|\/)(?:tests?|__tests__|spec|fixtures?|testdata|docs?)\/|[._-](?:test|spec)\.|(?:^|\/)test_|lock\b/;
const PATCH = [
  '--patch',
  '--unified=0',
  '--no-ext-diff',
  '--no-textconv',
  '--no-color',
  '--ignore-submodules',
  '--no-prefix',
];

/** The masker hides whatever may be a secret. To stop a commit, it must look like a real one. */
function holdsSecret(file: string, text: string, next: string): boolean {
  if (/-----BEGIN [A-Z ]*PRIVATE KEY/.test(text))
    return /^[\w+/]{60}/.test(next) || /\\n[\w+/]{60}/.test(text);
  const known: Range[] = [];
  findKnownFormats(text, known);
  if (known.some(({ start, end }) => !PLACEHOLDER.test(text.slice(start, end)))) return true;
  const isSettings = isDotenvPath(file);
  if (!isSettings && FIXTURES.test(file)) return false;
  return findSecrets(text).some(({ start, end }) => {
    const value = text.slice(start, end);
    if (PLACEHOLDER.test(value) || NEARBY.test(text.slice(end))) return false;
    if (isSettings) return looksRandom(value) || value.length >= 20 || text[end] === '@';
    return looksRandom(value) && !/[\s(]/.test(value) && value.length >= (text[end] === '@' ? 8 : 16);
  });
}

function addedLines(patch: Buffer | undefined): Line[] {
  const lines: Line[] = [];
  let [file, line, inHeader] = ['', 0, false];
  for (const row of patch?.toString().split('\n') ?? []) {
    if (row.startsWith('diff ')) inHeader = true;
    else if (row.startsWith('@@')) [line, inHeader] = [Number(/\+(\d+)/.exec(row)?.[1] ?? 0), false];
    else if (inHeader && row.startsWith('+++ ')) file = row.slice(4).trimEnd();
    else if (!inHeader && row.startsWith('+')) lines.push({ file, line: line++, text: row.slice(1) });
  }
  return lines;
}

/** The lines that the call's `git add`, `commit` and `push` would put into history, or send. */
async function carried(machine: Machine, acts: Act[]): Promise<Line[]> {
  const calls = acts.flatMap(({ shell }) =>
    shell?.command.program === 'git' && !shell.command.remote
      ? (gitCall(shell.command, machine.inspection.places) ?? [])
      : [],
  );
  const commits = calls.findLastIndex(({ verb }) => verb === 'commit');
  const looks = calls.slice(0, 20).map(async ({ verb, options, folder }, index): Promise<Line[]> => {
    if (!['add', 'commit', 'push'].includes(verb) || options.has('--dry-run') || !statOf(folder)) return [];
    const git = machine.git(folder);
    if (verb === 'push') {
      const named = options.operands.slice(1).map((refspec) => refspec.replace(/^\+|:.*/g, ''));
      const tips = options.has('--all') ? ['--branches'] : named.filter((name) => /^\w/.test(name));
      if (options.has('-d --delete')) return [];
      return addedLines(
        await git([
          'log',
          '--max-count=100',
          '--format=',
          ...PATCH,
          ...(tips.length > 0 ? tips : ['HEAD']),
          '--not',
          '--remotes',
          '--',
        ]),
      );
    }
    if (index > commits) return [];
    const pathspecs = options.operands.some(hasHole) ? [] : options.operands;
    const takesTree = verb === 'add' || options.has('-a --all') || pathspecs.length > 0;
    const takesNew = verb === 'add' && !options.has('-u --update');
    const scope = pathspecs.length > 0 ? pathspecs : [':/'];
    const [staged, changed, untracked, { workspace }] = await Promise.all([
      verb === 'commit' ? git(['diff', '--cached', ...PATCH]) : undefined,
      takesTree ? git(['diff-files', ...PATCH, '--', ...scope]) : undefined,
      takesNew
        ? git([
            'ls-files',
            '-z',
            '--others',
            '--full-name',
            ...(options.has('-f --force') ? [] : ['--exclude-standard']),
            '--',
            ...scope,
          ])
        : undefined,
      machine.treeAt(realPath(folder)),
    ]);
    // Settings first, for when time runs out.
    const files = (untracked ? fieldsOf(untracked) : []).sort(
      (a, b) => Number(isDotenvPath(b)) - Number(isDotenvPath(a)),
    );
    const added = files.slice(0, 2000).flatMap((file) => {
      const path = join(workspace.root, file);
      const content = machine.isLate || !statOf(path)?.isFile() ? '' : (textOf(path) ?? '');
      return content.split('\n').map((text, at) => ({ file, line: at + 1, text }));
    });
    return [...added, ...addedLines(staged), ...addedLines(changed)];
  });
  return (await Promise.all(looks)).flat();
}

export async function findLeaks(machine: Machine, acts: Act[]): Promise<Line[]> {
  const lines = await carried(machine, acts);
  const leaks = new Map<string, Line>();
  for (const [index, { file, line, text }] of lines.entries()) {
    if (leaks.size >= MOST_LEAKS || machine.isLate) break;
    if (text.length < 12 || !holdsSecret(file, text.slice(0, LONGEST_LINE), lines[index + 1]?.text ?? ''))
      continue;
    const shown = isDotenvPath(file)
      ? `${/^[\w ]{0,80}=/.exec(text)?.[0] ?? ''}${MASK}`
      : maskText(text.slice(0, LONGEST_LINE));
    leaks.set(`${file} ${line}`, { file, line, text: shown.trim().slice(0, 200) });
  }
  return [...leaks.values()];
}
