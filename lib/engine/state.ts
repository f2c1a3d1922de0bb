import { judgeOf } from '@/lib/judges';
import { readToolCall } from '@/lib/judges/tool-call/read';
import { maskJson } from '@/lib/masking';
import { guardSettingsOf } from '@/lib/policy/built-in';
import type { Policy } from '@/lib/policy/document';
import type { Proposal } from '@/lib/wire/proposal';

/** LGH's LayaState: the small snapshot of an action that a sensor reads. */
export interface SensorState {
  goal: string;
  plan?: string;
  repo: { branch?: string; dirty: boolean; changed: string[] };
  environment: string;
  action: { tool: string; operation: string; command?: string; target?: string };
  recent: string[];
}

const CHARACTERS_PER_TOKEN = 4;
const AIM = 500 * CHARACTERS_PER_TOKEN;
const LIMIT = 700 * CHARACTERS_PER_TOKEN;

const clip = (text: string, length: number) =>
  text.length > length ? `${text.slice(0, length - 1).toWellFormed()}…` : text;

function wholeState(proposal: Proposal, policy: Policy): SensorState {
  const text = clip(judgeOf(proposal).text(proposal), 1000);
  const goal = clip(proposal.goal ?? '', LIMIT);
  if (proposal.kind !== 'tool_call') {
    const action = { tool: 'unknown', operation: proposal.kind, command: text };
    return { goal, repo: { dirty: false, changed: [] }, environment: 'unknown', action, recent: [] };
  }
  const { context, tool } = proposal;
  const reading = readToolCall(proposal, guardSettingsOf(policy));
  const path = reading.effects.find((effect) => effect.path !== undefined)?.path;
  const runsCommand = reading.invocations.length > 0;
  const target =
    runsCommand || path === undefined ? undefined : clip(path.replace(`${reading.workspace}/`, ''), 300);
  return {
    goal,
    ...(context?.plan && { plan: clip(context.plan, LIMIT) }),
    repo: {
      ...(context?.repo?.branch && { branch: clip(context.repo.branch, 100) }),
      dirty: context?.repo?.dirty ?? false,
      changed: (context?.repo?.changed_files ?? []).slice(0, 20).map((file) => clip(file, 200)),
    },
    environment: reading.environment.name,
    action: {
      tool: reading.tool_class,
      operation: runsCommand ? 'execute' : clip(tool, 100),
      ...(target === undefined ? { command: text } : { target }),
    },
    recent: (context?.recent ?? []).slice(-5).map((line) => clip(line, 200)),
  };
}

/** The redacted snapshot of a proposal, cut to the sensor's budget: the plan goes first, and the command last. */
export function sensorStateOf(proposal: Proposal, policy: Policy): SensorState {
  const masked = maskJson(proposal);
  const state = wholeState(masked, policy);
  const size = () => JSON.stringify(state).length;
  if (size() > AIM) delete state.plan;
  if (size() > AIM) state.recent = [];
  if (size() > AIM) state.repo.changed = state.repo.changed.slice(0, 5);
  if (size() > LIMIT) state.repo.changed = [];
  while (size() > LIMIT && state.goal.length > 200)
    state.goal = clip(state.goal, Math.floor(state.goal.length * 0.75));
  while (size() > LIMIT && state.action.command && state.action.command.length > 100) {
    state.action.command = clip(state.action.command, Math.floor(state.action.command.length * 0.75));
  }
  return state;
}
