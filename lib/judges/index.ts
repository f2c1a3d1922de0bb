import { builtInFindings, guardSettingsOf } from '@/lib/policy/built-in';
import type { Policy } from '@/lib/policy/document';
import type { Reading } from '@/lib/policy/reading';
import type { ToolCall } from '@/lib/wire/kinds/tool-call';
import type { Kind, Proposal, ProposalOf } from '@/lib/wire/proposal';
import type { Context } from '@/lib/wire/verdict';
import { answerJudge } from './answer';
import { appActionJudge } from './app-action';
import type { Judge, Judgement } from './judge';
import { memoryWriteJudge } from './memory-write';
import { questionJudge } from './question';
import { runJudge } from './run';
import { readToolCall } from './tool-call/read';
import { toolCallAction, toolCallText, withoutFileContent } from './tool-call/record';

const MOST_EFFECTS_KEPT = 50;

export type Reader = typeof readToolCall;

/** The reading goes along with the judgement, for users' rules and the built-in sensor. */
export function judgeToolCall(
  call: ToolCall,
  policy: Policy,
  context: Context,
  read: Reader = readToolCall,
): Judgement & { reading: Reading } {
  const reading = read(call, guardSettingsOf(policy), context.guard_paths);
  const effects = reading.effects
    .slice(0, MOST_EFFECTS_KEPT)
    .map(({ type, path }) => ({ type, ...(path !== undefined && { path }) }));
  return {
    reading,
    findings: builtInFindings(call.tool, reading, policy),
    summary: reading.summary,
    detail: {
      tool_class: reading.tool_class,
      environment: reading.environment,
      ...(reading.server && { server: reading.server }),
      effects,
    },
  };
}

const JUDGES = {
  tool_call: {
    action: toolCallAction,
    text: toolCallText,
    forRecord: withoutFileContent,
    judge: judgeToolCall,
  },
  answer: answerJudge,
  memory_write: memoryWriteJudge,
  app_action: appActionJudge,
  run: runJudge,
  question: questionJudge,
} satisfies { [K in Kind]: Judge<ProposalOf<K>, object, object> };
export type Judges = typeof JUDGES;

/** The pipeline carries facts and detail as plain JSON. `stored.ts` gives them their types back. */
export const judgeOf = (proposal: Proposal) => JUDGES[proposal.kind] as Judge<Proposal>;
