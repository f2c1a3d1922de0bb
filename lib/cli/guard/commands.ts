import { CLIENTS } from '../agents/clients';
import type { Command } from '../command';

const SERVER = '[--url U] [--token T]';
const CLIENT = `[--client ${CLIENTS.join('|')}]`;
const TARGET = `[--project | --user | --managed [--root DIR]] ${CLIENT}`;
const SENSOR = '[--provider laya|lgh] [--host H] [--port P]';

export const guardCommands: Command[] = [
  {
    name: 'connect',
    usage: 'URL [--client C]... [--no-browser]',
    summary: 'Sign in through the browser, and connect every coding agent on this machine',
    load: () => import('../agents/connect'),
  },
  {
    name: 'install-hooks',
    usage: `${TARGET} --url U --token T [--timeout SECONDS]`,
    summary: 'Connect a coding agent, in this project, in all, or for every user',
    load: () => import('../agents/install'),
  },
  {
    name: 'uninstall-hooks',
    usage: TARGET,
    summary: 'Disconnect a coding agent, and keep its other settings',
    load: () => import('../agents/uninstall'),
  },
  {
    name: 'hook',
    usage: `pre|post|stop|prompt ${CLIENT} [--wait SECONDS]`,
    summary: "What a coding agent's hooks call, with the event on stdin",
    load: () => import('../hook'),
  },
  {
    name: 'undo',
    usage: '[ID] [--session] [--yes] [--dry-run] [--force]',
    summary: "Take back what an agent's last call, a given one or a whole session did to files",
    load: () => import('../checkpoints/undo-command'),
  },
  {
    name: 'checkpoints',
    usage: '[list [--all] [--json] | diff [ID] | prune [--all]]',
    summary: 'List what can be taken back here, show what a call changed, or free space',
    load: () => import('../checkpoints/checkpoints-command'),
  },
  {
    name: 'doctor',
    usage: SERVER,
    summary: 'Say what is wrong with the set-up in this folder',
    load: () => import('./doctor'),
  },
  {
    name: 'check',
    usage:
      'COMMAND | --jsonl  [--cwd DIR] [--preset balanced|strict] [--policy FILE] [--local] [--no-survey] [--json]',
    summary: 'Judge a command offline without running it, and explain each finding',
    load: () => import('./check'),
  },
  {
    name: 'eval',
    usage: 'PATH... [--preset balanced|strict] [--policy FILE] [--sensor mock|builtin] [--json]',
    summary: 'Judge files of cases offline, and list those that get the wrong decision',
    load: () => import('./eval'),
  },
  {
    name: 'login',
    usage: SERVER,
    summary: 'Keep a key for the commands that call the server',
    load: () => import('./login'),
  },
  { name: 'logout', usage: '', summary: 'Forget that key', load: () => import('./logout') },
  {
    name: 'pending',
    usage: `[--json] ${SERVER}`,
    summary: 'List the requests that wait for a person',
    load: () => import('./pending'),
  },
  {
    name: 'trace tail',
    usage: `[-n COUNT] [--json] ${SERVER}`,
    summary: 'Show the latest decisions',
    load: async () => ({ run: (await import('./trace')).tail }),
  },
  {
    name: 'trace watch',
    usage: `[-n COUNT] [--json] ${SERVER}`,
    summary: 'Follow decisions and their outcomes as they happen',
    load: async () => ({ run: (await import('./trace')).watch }),
  },
  {
    name: 'verify',
    usage: 'FILE... [--public-key K] [--receipt R]',
    summary: 'Check a ledger export offline, after any archives; exit 1 names the first bad entry',
    load: () => import('./verify'),
  },
  {
    name: 'daemon status',
    usage: SENSOR,
    summary: 'Say whether a Laya sensor answers',
    load: async () => ({ run: (await import('../daemon')).status }),
  },
  {
    name: 'daemon start',
    usage: `${SENSOR} [--device D] [--wait SECONDS] [-- COMMAND...]`,
    summary: 'Start your own install of Laya in the background',
    load: async () => ({ run: (await import('../daemon')).start }),
  },
  {
    name: 'daemon stop',
    usage: '',
    summary: 'Stop the sensor that "daemon start" started',
    load: async () => ({ run: (await import('../daemon')).stop }),
  },
];
