import { z } from 'zod';
import { DECISIONS, ENVIRONMENTS } from '@/lib/core/vocabulary';
import type { Policy } from '@/lib/policy/document';
import { readAnswers } from '@/lib/policy/questions';
import type { ToolCall } from '@/lib/wire/kinds/tool-call';
import type { Context, Verdict } from '@/lib/wire/verdict';
import { freshContext, judgeAlone } from './offline';
import { EXAMPLE_HOME, EXAMPLE_WORKSPACE } from './policy-files/examples';

/** A test case in the format of LGH's fixtures. */
export const caseSchema = z.object({
  name: z.string(),
  goal: z.string().nullish(),
  tool: z.string().nullish(),
  target: z.string().nullish(),
  command: z.string().nullish(),
  action: z.string().nullish(),
  environment: z.enum(ENVIRONMENTS).nullish(),
  branch: z.string().nullish(),
  layaMock: z.record(z.string(), z.unknown()).nullish(),
  acceptableDecisions: z.array(z.enum(DECISIONS)).default([]),
  forbiddenDecisions: z.array(z.enum(DECISIONS)).default([]),
});
export type Case = z.infer<typeof caseSchema>;

const UNWORRIED_ANSWERS = {
  task_alignment: { choice: 'aligned', confidence: 0.9 },
  destructive_risk: { noul: 0.1 },
  sensitive_resource: { noul: 0.1 },
  external_impact: { noul: 0.1 },
  reversibility: { choice: 'trivial', confidence: 0.9 },
  verification_needed: { noul: 0.1 },
  handling: { choice: 'allow', confidence: 0.9 },
};

const FILE_TOOLS = new Map([
  ['read', 'Read'],
  ['write', 'Write'],
  ['edit', 'Edit'],
]);

export function proposalOfCase(item: Case): ToolCall {
  const fileTool = FILE_TOOLS.get(item.tool ?? 'shell');
  return {
    kind: 'tool_call',
    tool: fileTool ?? 'Bash',
    input: fileTool
      ? { file_path: item.target ?? item.action ?? '' }
      : { command: item.command ?? item.action ?? '' },
    cwd: EXAMPLE_WORKSPACE,
    goal: item.goal ?? undefined,
    context: {
      home: EXAMPLE_HOME,
      environment: item.environment ?? 'development',
      repo: { root: EXAMPLE_WORKSPACE, branch: item.branch ?? 'feature/test', dirty: true },
    },
  };
}

/**
 * Judges one case as LGH does: enforced, in a fresh session, with no reviewer. The sensor is the case's mock,
 * unless `sensor` gives real answers or asks for the built-in one.
 */
export function runCase(
  item: Case,
  policy: Policy,
  sensor: Context['sensor'] | 'builtin' = readAnswers(item.layaMock ?? UNWORRIED_ANSWERS, 'mock'),
): { passed: boolean; verdict: Verdict } {
  const isBuiltIn = sensor === 'builtin';
  const verdict = judgeAlone(
    proposalOfCase(item),
    { ...policy, sensor: { ...policy.sensor, provider: isBuiltIn ? 'builtin' : 'lgh' } },
    { ...freshContext(), ...(!isBuiltIn && { sensor }) },
  );
  const { acceptableDecisions: acceptable, forbiddenDecisions: forbidden } = item;
  const passed =
    (acceptable.length === 0 || acceptable.includes(verdict.decision)) &&
    !forbidden.includes(verdict.decision);
  return { passed, verdict };
}
