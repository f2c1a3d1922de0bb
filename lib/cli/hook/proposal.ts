import { hostname } from 'node:os';
import type { JsonObject } from '@/lib/core/json';
import type { ToolCall, ToolContext } from '@/lib/wire/kinds/tool-call';
import type { ToolUse } from '../agents/client';
import { CODING_CLIENTS } from '../agents/clients';
import { configFolder, type Env, homeFolder, lghConfigFolder, packageVersion, stateFolder } from '../folders';
import { findRepository } from '../repository';
import type { CallNote } from './notes';
import type { Setting } from './setting';
import { lastPrompt } from './transcript';

const RECENT_CALLS = 5;
const RECENT_BYTES = 16_384;
const RECENT_LINE = 200;
const CHANGED_FILES = 50;
const GOAL_CHARACTERS = 2_000;

// A record, because the names of environments are only typed where zod is loaded.
const ENVIRONMENTS: Record<NonNullable<ToolContext['environment']>, true> = {
  local: true,
  development: true,
  test: true,
  staging: true,
  production: true,
  unknown: true,
};

export const guardPaths = (env: Env) => [configFolder(env), stateFolder(env), lghConfigFolder(env)];

/** Cut between words, so that no half of a secret is left for masking to miss. */
export function shortened(text: string, length = GOAL_CHARACTERS): string {
  if (text.length <= length) return text.toWellFormed();
  const start = text.slice(0, length);
  return `${start.slice(0, Math.max(0, start.lastIndexOf(' '), start.lastIndexOf('\n')))}…`.toWellFormed();
}

function declaredEnvironment(env: Env): ToolContext['environment'] {
  const name = (env.DOORWARD_ENVIRONMENT || env.LGH_ENVIRONMENT || '').trim().toLowerCase();
  return Object.hasOwn(ENVIRONMENTS, name) ? (name as keyof typeof ENVIRONMENTS) : undefined;
}

function repositoryState({ event, session }: Setting): ToolContext['repo'] {
  const repository = findRepository(event.cwd);
  const seen = session.turn.repo;
  if (!repository || seen?.root !== repository.root) return repository;
  return {
    ...repository,
    dirty: seen.changed.length > 0,
    changed_files: seen.changed.slice(0, CHANGED_FILES),
  };
}

/** A held call is noted whole, and its later lines may be the content of a file. */
const recentLine = ({ text, status }: CallNote) =>
  shortened(status === 'held' ? text.replace(/\n.*/s, '') : text, RECENT_LINE);

export function proposalFor(setting: Setting, { tool, input }: ToolUse): ToolCall {
  const { event, session, local } = setting;
  const { env } = setting.caller;
  const hookFiles = Object.values(CODING_CLIENTS).flatMap((client) => client.movedSettings(env));
  const goal = session.turn.goal ?? (event.transcript && lastPrompt(event.transcript));
  const recent = session.calls(RECENT_BYTES).slice(-RECENT_CALLS);
  return {
    kind: 'tool_call',
    tool,
    input,
    cwd: event.cwd,
    session_id: event.sessionId,
    goal: goal ? shortened(goal) : undefined,
    context: {
      client: event.client,
      machine: hostname(),
      hook_version: packageVersion(),
      home: homeFolder(env),
      tmp: env.TMPDIR || env.TEMP || undefined,
      repo: repositoryState(setting),
      environment: declaredEnvironment(env),
      recent: recent.length > 0 ? recent.map(recentLine) : undefined,
      guard_paths: guardPaths(env),
      hook_files: hookFiles.length > 0 ? hookFiles : undefined,
      local_policy: local.policy as JsonObject | undefined,
    },
  };
}
