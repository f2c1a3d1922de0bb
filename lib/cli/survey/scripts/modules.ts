import { dirname, join, resolve } from 'node:path';
import { isFile, type Open, type Piece } from './piece';

const MOST_MODULES = 12;
const DEFINITION =
  /^(?:export )?(?:async )?(?:(?:def|function) (\w+)|const (\w+) = (?:async )?(?:\(.*\)|\w+) =>|class (\w+))/;

export const moduleAt = (path: string): string | undefined =>
  [
    path,
    path.replace(/\.([cm]?)js$/, '.$1ts'),
    ...['.js', '.ts', '.mjs', '.cjs', '/index.js', '/index.ts'].map((end) => path + end),
  ].find(isFile);

/** The project's own modules that Python or JavaScript in a folder loads. */
export function importsOf({ text, program, cwd }: Pick<Piece, 'text' | 'program' | 'cwd'>, folder: string) {
  if (program === 'node') {
    const named = [...text.matchAll(/(?:\bfrom|\bimport|\brequire)\s*\(?\s*["'](\.\.?\/[^"'\n]*)["']/g)];
    return named
      .flatMap(([, name = '']) => moduleAt(resolve(folder, name)) ?? [])
      .filter((file) => !file.endsWith('.json'));
  }
  if (program !== 'python') return [];
  const imports = text.matchAll(/(?:^|;)[ \t]*(?:from\s+([\w.]+)\s+import\s+(\w+)?|import\s+([\w.]+))/gm);
  const executed = text.matchAll(/\b(?:exec\(open|run_path)\(["']([^"'\n]+)/g);
  return [
    ...[...executed].map(([, path = '']) => resolve(cwd, path)),
    ...[...imports].flatMap(([, from, member, plain]) => {
      const module = (from ?? plain ?? '').replace(/^\.+/, '').replaceAll('.', '/');
      const names = [`${module}.py`, join(module, `${member}.py`), join(module, '__init__.py')];
      return [folder, cwd].flatMap((root) => names.map((name) => join(root, name))).find(isFile) ?? [];
    }),
  ];
}

/** A file and what it imports, the nearest first. */
export function withImports(piece: Piece, open: Open): Piece[] {
  const modules = [piece];
  for (const module of modules)
    for (const path of importsOf(module, dirname(module.path))) {
      const isWanted = modules.length < MOST_MODULES && !modules.some((each) => each.path === path);
      const text = isWanted ? open(path) : undefined;
      if (text !== undefined) modules.push({ ...piece, path, line: 1, text, isImported: true });
    }
  return modules;
}

/** Whether a line of a module lies in a function or class that nothing else in the program's `code` names. */
export function isNeverCalled({ text }: Piece, line: number, code: string): boolean {
  const rows = text.split('\n', line);
  const top = rows.findLastIndex((row) => /^[^\s)\]}#/]/.test(row));
  const name = DEFINITION.exec(rows[top] ?? '')
    ?.slice(1)
    .find(Boolean);
  // A decorator hands the function to whatever calls it.
  return (
    name !== undefined &&
    !rows[top - 1]?.startsWith('@') &&
    code.split(new RegExp(`\\b${name}\\b`)).length < 3
  );
}
