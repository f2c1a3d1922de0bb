import { spawnSync } from 'node:child_process';
import { mkdirSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, it } from 'vitest';
import { commandLine } from '@/lib/cli/agents/command-line';
import { bash, newMachine } from '../support/machine';
import { bin } from '../support/server';

const pwsh = (machine, command, input = '') =>
  spawnSync('pwsh', ['-NoProfile', '-Command', command], {
    cwd: machine.project,
    env: {
      ...machine.env,
      PATH: [machine.env.PATH, process.env.PATH].join(delimiter),
      POWERSHELL_TELEMETRY_OPTOUT: '1',
      POWERSHELL_UPDATECHECK: 'Off',
    },
    input,
    encoding: 'utf8',
  });

it.for(['Program Files (x86)', "O'Brien’s $HOME `x;,", 'Jürgen'])(
  'PowerShell starts the hook from a folder named %s, and passes on its refusal',
  (name, { skip }) => {
    const machine = newMachine();
    const folder = join(machine.home, name);
    mkdirSync(folder);
    symlinkSync(process.execPath, join(folder, 'node'));
    symlinkSync(bin, join(folder, 'doorward.js'));
    const words = [join(folder, 'node'), join(folder, 'doorward.js'), 'hook', 'pre', '--client', 'codex'];
    const event = JSON.stringify({ ...bash('git reset --hard'), cwd: machine.project });

    const { error, stdout, stderr } = pwsh(machine, commandLine(words, 'win32'), event);
    skip(error?.code === 'ENOENT', "No `pwsh` on the PATH. Install conda-forge's `powershell`.");
    expect(stdout, stderr).toContain('"permissionDecision":"deny"');
  },
);
