import { eq } from 'drizzle-orm';
import type { JsonObject } from '@/lib/core/json';
import { requests } from '@/lib/db/schema/requests';
import type { Tx } from '@/lib/db/transaction';
import { isBuiltIn } from '@/lib/judges/run/built-in';
import { type Compiled, compileIntent, tightened } from '@/lib/judges/run/intent';
import { contentOf, type RunFacts } from '@/lib/judges/run/plan';
import { findSensitive } from '@/lib/masking/redact/apply';
import { flagInstructions } from '@/lib/masking/redact/instructions';
import { askForIntent } from '@/lib/models/intent';
import type { Run } from '@/lib/wire/kinds/run';
import type { Intent } from '@/lib/wire/pwcli';
import type { Case } from '../extension';
import { cachedRegistry, readRegistry } from './registry';

type Survey = Pick<RunFacts, 'compiled' | 'found' | 'flags'>;

/** Made once for each raw proposal and outside the lock, because it reads all the text and may ask a model. */
const surveys = new WeakMap<Run, Survey>();

async function compile({ tenantId, policy, proposal: run }: Case<Run>): Promise<Compiled> {
  const { intents } = await cachedRegistry(tenantId);
  const compiled = compileIntent(run, intents);
  const { intent_model, min_confidence } = policy.runs;
  const choices = intents.filter(({ intent }) => !isBuiltIn(intent));
  const isClear = compiled.intent !== null && compiled.intent.confidence >= min_confidence;
  if (isClear || run.intent !== undefined || !intent_model || choices.length === 0) return compiled;
  const intent = await askForIntent(run.request, choices, intent_model);
  return intent ? { ...compiled, intent, by: 'model' } : compiled;
}

export async function admitRun(subject: Case<Run>): Promise<Run> {
  const run = subject.proposal;
  surveys.set(run, {
    compiled: await compile(subject),
    found: findSensitive(contentOf(run)),
    flags: (run.sources ?? []).map(({ text }) => flagInstructions(text ?? '')),
  });
  return run;
}

/** The stored proposal no longer shows what was found in it, so its first survey stands. */
async function storedSurvey(tx: Tx, requestId = ''): Promise<Survey> {
  const [row] = await tx
    .select({ context: requests.context })
    .from(requests)
    .where(eq(requests.id, requestId));
  if (!row?.context?.facts) throw new Error('A run was judged again without its stored facts.');
  const { compiled, found, flags } = row.context.facts as unknown as RunFacts;
  return { compiled, found, flags };
}

/** An intent that was removed, or made stricter, since the run was compiled counts as it is now. */
function underToday(compiled: Compiled, intents: Intent[]): Compiled {
  const { intent, by } = compiled;
  if (!intent || by === 'caller') return compiled;
  const known = intents.find((entry) => entry.intent === intent.intent);
  return known ? { ...compiled, intent: tightened(known, intent) } : { intent: null, by, candidates: [] };
}

export async function runFacts(tx: Tx, { proposal, requestId }: Case<Run>): Promise<JsonObject> {
  const { adapters, policies, primitives, intents } = await readRegistry(tx);
  const survey = surveys.get(proposal) ?? (await storedSurvey(tx, requestId));
  const compiled = underToday(survey.compiled, intents);
  const facts: RunFacts = {
    ...survey,
    compiled,
    adapters: adapters.filter(({ id }) => proposal.adapter_id === undefined || id === proposal.adapter_id),
    policies,
    primitives: primitives.filter(({ id }) => compiled.intent?.candidatePanels.includes(id)),
  };
  return facts as unknown as JsonObject;
}
