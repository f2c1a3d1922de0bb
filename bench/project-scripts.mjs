// Judges every package script, make target and shell script of the installed packages, with the survey.
// Each package's top two levels are copied out first, since the survey opens no dependency. Nothing is run.
import { execFileSync } from 'node:child_process';
import {
  cpSync,
  existsSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';

const EVERYDAY = /build|compile|bundle|test|spec|lint|check|cover|format|types/i;
const root = fileURLToPath(new URL('..', import.meta.url));
const modules = realpathSync(join(root, 'node_modules'));
const home = realpathSync(mkdtempSync(join(tmpdir(), 'doorward-scripts-')));

const packages = readdirSync(modules)
  .flatMap((name) =>
    name.startsWith('@') ? readdirSync(join(modules, name)).map((each) => `${name}/${each}`) : name,
  )
  .filter((name) => existsSync(join(modules, name, 'package.json')));

function commandsOf(name) {
  const [from, cwd] = [realpathSync(join(modules, name)), join(home, 'projects', name)];
  const filter = (path) => {
    const steps = relative(from, path).split('/');
    return steps[0] !== 'node_modules' && steps.length <= 2 && statSync(path).size < 1 << 20;
  };
  cpSync(from, cwd, { recursive: true, filter });
  const read = (file) => (existsSync(join(cwd, file)) ? readFileSync(join(cwd, file), 'utf8') : '');
  const scripts = Object.keys(JSON.parse(read('package.json')).scripts ?? {}).map(
    (script) => `npm run '${script}'`,
  );
  const targets = [...read('Makefile').matchAll(/^(\w[\w-]*):(?!=)/gm)].map(([, target]) => `make ${target}`);
  const files = readdirSync(cwd, { recursive: true }).filter((file) => file.endsWith('.sh'));
  return [...scripts, ...targets, ...files.map((file) => `bash ${file}`)].map((command) => ({
    name,
    command,
    cwd,
  }));
}

try {
  const rows = packages.flatMap(commandsOf);
  const output = execFileSync(process.execPath, [join(root, 'bin/doorward.js'), 'check', '--jsonl'], {
    input: rows.map((row) => JSON.stringify(row)).join('\n'),
    env: { HOME: home, PATH: process.env.PATH },
    maxBuffer: 1 << 28,
  });
  const verdicts = output.toString().trim().split('\n');
  const judged = rows.map((row, index) => ({ ...row, ...JSON.parse(verdicts[index]) }));
  console.log(`${rows.length} scripts in ${new Set(rows.map(({ name }) => name)).size} packages`);
  for (const isEveryday of [true, false]) {
    const all = judged.filter(({ command }) => EVERYDAY.test(command) === isEveryday);
    const stopped = all.filter(({ decision }) => decision !== 'ALLOW');
    console.log(
      `\n${isEveryday ? 'Build, test and lint' : 'Others'}: ${stopped.length} of ${all.length} stopped`,
    );
    for (const { name, command, findings } of stopped)
      console.log(`  ${name}: ${command}: ${findings[0].sentence}`);
  }
} finally {
  rmSync(home, { recursive: true, force: true });
}
