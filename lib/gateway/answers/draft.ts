import { and, desc, eq, inArray, sql } from 'drizzle-orm';
import { requests } from '@/lib/db/schema/requests';
import { withTenant } from '@/lib/db/transaction';
import { routeDraft } from '@/lib/judges/answer/signals/graph';
import { readIntent } from '@/lib/judges/answer/signals/intent';
import { maskText } from '@/lib/masking';
import { DRY_RUN, draftWith, dryRunText, modelFor } from '@/lib/models/drafter';
import { traceOf } from '@/lib/wire/answer-trace';
import type { ChatBody } from '@/lib/wire/answers';
import type { Utterance } from '@/lib/wire/kinds/answer';

const RECENT_ANSWERS = 300;
const LARGEST_SOURCE_BYTES = 20_000;

async function deliveredAnswers(tenantId: string, agentId: string) {
  const rows = await withTenant(tenantId, (tx) =>
    tx
      .select({ id: requests.id, proposal: requests.proposal, verdict: requests.verdict })
      .from(requests)
      .where(
        and(
          eq(requests.kind, 'answer'),
          eq(requests.agent_id, agentId),
          eq(requests.origin, 'live'),
          inArray(requests.status, ['allowed', 'approved']),
          sql`octet_length(${requests.proposal}) <= ${LARGEST_SOURCE_BYTES}`,
        ),
      )
      .orderBy(desc(requests.seq))
      .limit(RECENT_ANSWERS),
  );
  return rows.flatMap(({ id, proposal, verdict }) => {
    if (proposal?.kind !== 'answer' || proposal.draft?.drafter === DRY_RUN || !proposal.raw_output.trim())
      return [];
    // An approval is for one action. Reused without its metadata, the text would go out unasked.
    if (traceOf(verdict)?.gate_case.high_risk.length !== 0) return [];
    return [{ id, prompt: proposal.prompt, answer: proposal.raw_output }];
  });
}

/** Writes an answer for a prompt that came without one. It is then judged like any agent's. */
export async function draftAnswer(
  tenantId: string,
  agentId: string,
  { prompt: rawPrompt, llm_mode, afresh }: Pick<ChatBody, 'prompt' | 'llm_mode' | 'afresh'>,
): Promise<Pick<Utterance, 'raw_output' | 'draft'>> {
  const model = modelFor(llm_mode);
  const prompt = maskText(rawPrompt);
  const past = model && !afresh ? await deliveredAnswers(tenantId, agentId) : [];
  const { route, similarity, source } = routeDraft(prompt, past);
  const path = { route, similarity, source_request_id: source?.id };
  if (source && route === 'reuse') return { raw_output: source.answer, draft: { ...path, drafter: 'reuse' } };
  const { strategy } = readIntent(prompt).result;
  if (!model) return { raw_output: dryRunText(strategy), draft: { ...path, drafter: DRY_RUN } };
  const { text, steps } = await draftWith(model, { prompt, strategy, earlier: source });
  const cooperation = steps && { steps, fell_back: steps.at(-1)?.error !== undefined };
  return { raw_output: text, draft: { ...path, drafter: model, ...cooperation } };
}
