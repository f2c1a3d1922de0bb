import type { Command } from '../command';

export const serverCommands: Command[] = [
  {
    name: 'serve',
    usage: '[--host HOST] [--port PORT]',
    summary: 'Run the gateway and the console',
    load: () => import('./serve'),
  },
  {
    name: 'demo',
    usage: '[--remove] [--url URL] [--token INSTANCE_ADMIN_KEY]',
    summary: 'Fill a demo tenant with two weeks of made-up work, or remove it',
    load: () => import('./demo'),
  },
  {
    name: 'backup',
    usage: 'FILE [--without-secret]',
    summary: "Write the whole database to a file, on the server's machine",
    load: () => import('./backup'),
  },
  {
    name: 'restore',
    usage: 'FILE',
    summary: 'Load a backup into an empty data folder or DATABASE_URL, and verify its ledgers',
    load: () => import('./restore'),
  },
  {
    name: 'reset-password',
    usage: 'EMAIL',
    summary: "Give an account a new password and sign it out everywhere, on the server's machine",
    load: () => import('./reset-password'),
  },
  {
    name: 'archive',
    usage: 'FOLDER --before DATE [--url URL] [--token ADMIN_KEY]',
    summary: "Move a tenant's old ledger entries to signed files, and drop their settled requests",
    load: () => import('./archive'),
  },
  {
    name: 'rotate-key',
    usage: '[--url URL] [--token ADMIN_KEY]',
    summary: "Move a tenant's ledger to a new signing key",
    load: () => import('./rotate-key'),
  },
  {
    name: 'service',
    usage: 'install|uninstall [--host HOST] [--port PORT] [--print]',
    summary: 'Keep the server running, as a systemd user unit or a launchd agent',
    load: () => import('./service'),
  },
];
