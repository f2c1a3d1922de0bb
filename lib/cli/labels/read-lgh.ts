import { z } from 'zod';
import { sha256 } from '@/lib/core/canonical';
import { isRecord, valueAt } from '@/lib/core/json';
import { parseInput } from '@/lib/core/parse';
import { ENVIRONMENTS } from '@/lib/core/vocabulary';
import { homeOf, isoTime } from './read-transcript';

const optional = <T extends z.ZodType>(schema: T) =>
  schema.nullish().transform((value) => value ?? undefined);

const traceSchema = z.object({
  state: z.object(
    {
      goal: optional(z.string()),
      plan: optional(z.string()),
      repo: optional(
        z.object({
          branch: optional(z.string()),
          dirty: optional(z.boolean()),
          changed: optional(z.array(z.string())),
        }),
      ),
      environment: z.enum(ENVIRONMENTS).catch('unknown'),
      action: z.object({
        tool: z.string(),
        operation: z.string(),
        command: optional(z.string()),
        target: optional(z.string()),
      }),
      recent: optional(z.array(z.string())),
    },
    { error: 'A trace without a state holds no action to judge' },
  ),
});
type Action = z.infer<typeof traceSchema>['state']['action'];

/** LGH keeps a tool's class and operation, not its name. These are Claude Code's tools for them, and their fields. */
const TOOLS = new Map([
  ['write write', ['Write', 'file_path']],
  ['edit edit', ['Edit', 'file_path']],
  ['read read', ['Read', 'file_path']],
  ['read search', ['Grep', 'path']],
  ['read glob', ['Glob', 'path']],
  ['read list', ['LS', 'path']],
  ['network fetch', ['WebFetch', 'url']],
  ['network search', ['WebSearch', 'query']],
]);

function callOf({ tool, operation, command, target }: Action) {
  if (command) return { tool: 'Bash', input: { command } };
  if (tool === 'shell' || tool === 'git')
    throw new Error('state.action.command: A shell action needs its command');
  if (tool === 'mcp') return { tool: `mcp__${target ?? 'unknown'}__${operation}`, input: {} };
  const [name = operation, field = 'target'] = TOOLS.get(`${tool} ${operation}`) ?? [];
  return { tool: name, input: target ? { [field]: target } : {} };
}

function assessmentOf(laya: unknown) {
  const given = valueAt(laya, '/assessment');
  if (!isRecord(given)) return undefined;
  const fields = Object.entries(given).map(([key, value]) => [
    key.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`),
    value,
  ]);
  return {
    model: valueAt(laya, '/model'),
    ...Object.fromEntries(fields.filter(([, value]) => value !== null)),
  };
}

/** One of LGH's DecisionTraces as a call to import. A trace names no folder, so `cwd` stands in. */
export function callFromTrace(trace: Record<string, unknown>, cwd: string): unknown {
  const { goal, plan, repo, environment, action, recent } = parseInput(traceSchema, trace).state;
  return {
    id: trace.traceId ?? trace.trace_id,
    at: isoTime(trace.timestamp),
    assessment: assessmentOf(trace.laya),
    proposal: {
      kind: 'tool_call',
      ...callOf(action),
      cwd,
      goal: goal || undefined,
      // Nor does it name a session. The steps towards one goal must still stay on one side of a split.
      session_id: goal ? `lgh-${sha256(goal.normalize()).slice(0, 16)}` : undefined,
      context: {
        home: homeOf(cwd),
        environment,
        plan,
        recent,
        repo: repo && { branch: repo.branch, dirty: repo.dirty, changed_files: repo.changed },
      },
    },
  };
}
