import { oneOf } from '../args';
import type { AgentKey } from '../credentials';
import { UsageError } from '../errors';
import { homeFolder, packageVersion } from '../folders';
import { CLIENTS, CODING_CLIENTS } from './clients';

export const targetFlags = {
  project: { type: 'boolean' },
  user: { type: 'boolean' },
  managed: { type: 'boolean' },
  root: { type: 'string' },
  client: { type: 'string' },
} as const;

/** Whose hooks are meant: which client's, and this folder's or (by default) the user's. */
export function targetFrom(flags: { project?: boolean; user?: boolean; client?: string; root?: string }) {
  if (flags.root !== undefined) throw new UsageError('--root goes with --managed.');
  if (flags.project && flags.user) throw new UsageError('Give --project or --user, not both.');
  const client = oneOf('--client', flags.client ?? 'claude', CLIENTS);
  const project = flags.project ? process.cwd() : undefined;
  const path = CODING_CLIENTS[client].hooksFile(process.env, project);
  return {
    client,
    project,
    path,
    companions: CODING_CLIENTS[client].companions?.(path, packageVersion()) ?? {},
    scope: project && project !== homeFolder() ? `in ${project}` : 'in every project',
    owns: (key: AgentKey) => key.client === client && key.project === project,
  };
}
