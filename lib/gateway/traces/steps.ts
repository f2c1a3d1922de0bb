// Tells a request's ledger entries as the steps that a person follows.
import type { JsonObject } from '@/lib/core/json';
import type { Decision } from '@/lib/core/vocabulary';
import type { RequestRow } from '@/lib/db/schema/requests';
import { publicUrl } from '@/lib/runtime/settings';
import type { Check } from '@/lib/wire/frames';
import type { Outcome } from '@/lib/wire/request';
import type { StepType, TraceStep } from '@/lib/wire/traces';
import type { Context, Verdict } from '@/lib/wire/verdict';
import { bringsProposal, bringsVerdict, EDITED, type Judging, type StoredEntry, SUBMITTED } from './entries';

type Told = Omit<TraceStep, 'id' | 'at' | 'actor' | 'event' | 'seq' | 'url' | 'erased'>;
type Tone = TraceStep['tone'];

const CONCLUSIONS: Record<Decision, [words: string, tone: Tone]> = {
  ALLOW: ['allow', 'ok'],
  ALLOW_WITH_VERIFICATION: ['verify first', 'info'],
  REPLAN: ['replan', 'info'],
  FRONTIER_REVIEW: ['ask the reviewer', 'warn'],
  HUMAN_APPROVAL: ['ask a person', 'warn'],
  BLOCK: ['block', 'danger'],
};

/** `{who}` is whoever made the call. Only the named fields of a payload are shown. */
const EVENTS: Record<string, [type: StepType, tone: Tone, title: string, ...facts: string[]]> = {
  'request.voted': ['person', 'ok', '{who} approved, short of the quorum', 'quorum', 'digest'],
  'request.approved': ['person', 'ok', '{who} approved', 'quorum', 'digest'],
  'request.denied': ['person', 'danger', '{who} denied', 'digest'],
  'request.vote_voided': ['person', 'neutral', 'An approval no longer counts', 'name'],
  'request.rerouted': ['hold', 'neutral', '{who} published a policy that changes who decides', 'routing'],
  'request.lifted': ['person', 'neutral', '{who} lifted the denial'],
  'request.extended': ['hold', 'neutral', '{who} extended the hold', 'expires_at'],
  'request.losses_reported': ['event', 'warn', '{who} reported what would be lost', 'losses'],
  'request.received': ['event', 'neutral', '{who} received the decision'],
  'request.redeemed': ['redemption', 'ok', '{who} redeemed it', 'digest'],
  'request.expired': ['event', 'neutral', 'It expired', 'was'],
  'request.withdrawn': ['event', 'neutral', '{who} withdrew it', 'withdrawn_for'],
  'request.verified': ['event', 'neutral', '{who} checked and proposed it again', 'retry_id'],
  'request.retried': ['event', 'neutral', '{who} proposed it again', 'retry_id'],
  'request.marked_wrong': ['event', 'info', '{who} marked the verdict as a wrong call'],
  'request.unmarked_wrong': ['event', 'neutral', '{who} took back the wrong call'],
  'memory.written': ['outcome', 'ok', 'Written to memory', 'entry_id', 'version', 'scope', 'expires_at'],
  'run.recorded': ['outcome', 'neutral', "The run's receipt was recorded", 'receipt'],
};

function policyStep(verdict: Verdict, policy_version: number, lead: string): Told {
  const { status, decision, policy_decision, reason, advice, mode, enforced, verification, warnings } =
    verdict;
  const ruling = {
    status,
    decision,
    policy_decision,
    reason,
    advice,
    mode,
    enforced,
    verification,
    warnings,
  };
  const [words, tone] = CONCLUSIONS[decision];
  const aside = enforced || decision === 'ALLOW' ? '' : `, not enforced in ${mode} mode`;
  return { type: 'policy', tone, title: `${lead}: ${words}${aside}`, ruling: { ...ruling, policy_version } };
}

function findingsStep({ findings: all }: Verdict): Told {
  const findings = all.filter(({ rule_id }) => !/^(sensor|reviewer)\./.test(rule_id));
  const [strictest] = findings;
  const title = `${findings.length || 'No'} ${findings.length > 1 ? 'rules' : 'rule'} fired`;
  return {
    type: 'findings',
    tone: strictest ? CONCLUSIONS[strictest.decision][1] : 'neutral',
    title,
    findings,
  };
}

/** The models' replies are in the context, which only the latest proposal still has. */
function modelSteps({ findings, assessment }: Verdict, context: Context | null) {
  const foundBy = (model: string) => findings.filter(({ rule_id }) => rule_id.startsWith(`${model}.`));
  const [ofSensor, ofReviewer] = [foundBy('sensor'), foundBy('reviewer')];
  const failure = context?.sensor && 'error' in context.sensor ? context.sensor.error : undefined;
  const sensor: Told = {
    type: 'sensor',
    tone: ofSensor.length > 0 ? 'warn' : 'neutral',
    title: failure ? 'The sensor did not answer' : 'The sensor assessed it',
    note: failure,
    assessment,
    findings: ofSensor,
  };
  const answer = ofReviewer.find(({ rule_id }) => rule_id === 'reviewer.decided');
  const [words, tone] = CONCLUSIONS[answer?.decision ?? 'HUMAN_APPROVAL'];
  const reviewer: Told = {
    type: 'reviewer',
    tone,
    title: answer ? `Reviewer: ${words}` : 'No reviewer answered',
    review: context?.review,
    findings: ofReviewer,
  };
  return {
    sensor: assessment || failure || ofSensor.length > 0 ? [sensor] : [],
    reviewer: ofReviewer.length > 0 ? [reviewer] : [],
  };
}

function judgingSteps(found: StoredEntry, who: string, row: RequestRow, entries: StoredEntry[]): Told[] {
  const { event } = found.entry;
  // Erasure leaves the bare decisions of the latest verdict on the request itself.
  const kept: Judging = found === entries.findLast(bringsVerdict) ? { verdict: row.verdict } : {};
  const { proposal, verdict, policy_version = row.policy_version }: Judging = found.payload ?? kept;
  if (!bringsProposal(found)) {
    if (!verdict) return [{ type: 'policy', tone: 'neutral', title: 'Judged again' }];
    return [{ ...policyStep(verdict, policy_version, 'Judged again'), findings: verdict.findings }];
  }

  const opening: Told =
    event === EDITED
      ? { type: 'edit', tone: 'info', title: `${who} edited it`, proposal }
      : { type: 'proposal', tone: 'neutral', title: `${who} proposed it`, proposal };
  if (!verdict) return [opening];
  const models = modelSteps(verdict, found === entries.findLast(bringsProposal) ? row.context : null);
  const hold: Told = { type: 'hold', tone: 'warn', title: 'Held for a person', note: verdict.reason };
  return [
    opening,
    findingsStep(verdict),
    ...models.sensor,
    policyStep(verdict, policy_version, 'Policy'),
    ...models.reviewer,
    ...(event === SUBMITTED && found.payload?.status === 'held' ? [hold] : []),
  ];
}

function outcomeStep(outcome: Outcome | null): Told {
  if (!outcome) return { type: 'outcome', tone: 'neutral', title: 'An outcome was reported' };
  const { ok, ran, exit_code, summary, detail } = outcome;
  if (ran === false) return { type: 'outcome', tone: 'neutral', title: 'It did not run', note: summary };
  const title = `${ok ? 'Succeeded' : 'Failed'}${exit_code === undefined ? '' : `, exit ${exit_code}`}`;
  return { type: 'outcome', tone: ok ? 'ok' : 'danger', title, note: summary, facts: detail };
}

function postconditionsStep(postconditions: Check[]): Told {
  const count = (wanted: Check['result']) => postconditions.filter(({ result }) => result === wanted).length;
  const [passed, failed] = [count('passed'), count('failed')];
  return {
    type: 'outcome',
    tone: failed > 0 ? 'danger' : passed > 0 ? 'ok' : 'neutral',
    title:
      failed > 0 ? 'A postcondition failed' : `${passed} of ${postconditions.length} postconditions verified`,
    facts: { postconditions },
  };
}

function eventStep({ entry: { event }, payload }: StoredEntry, who: string, row: RequestRow): Told {
  if (event === 'request.outcome') return outcomeStep((payload?.outcome as Outcome) ?? row.outcome);
  if (event === 'request.postconditions' && payload)
    return postconditionsStep(payload.postconditions as Check[]);
  if (payload?.handed_to_terminal)
    return { type: 'event', tone: 'neutral', title: `${who} left it to the prompt in its terminal` };
  const known = EVENTS[event];
  // Nothing of its payload is shown: it may be a label, which other labellers must not see.
  if (!known) {
    const words = event.replace(/^request\./, '').replace(/[._]/g, ' ');
    return { type: 'event', tone: 'neutral', title: words.charAt(0).toUpperCase() + words.slice(1) };
  }
  const [type, tone, title, ...names] = known;
  const isClaim = type === 'redemption' && row.kind === 'app_action';
  const facts = Object.entries(payload ?? {}).filter(
    ([name, value]) => names.includes(name) && value !== null,
  );
  return {
    type,
    tone,
    title: isClaim ? `${who} claimed it` : title.replace('{who}', () => who),
    note: typeof payload?.reason === 'string' ? payload.reason : undefined,
    facts: facts.length > 0 ? (Object.fromEntries(facts) as JsonObject) : undefined,
  };
}

export function stepsOf(row: RequestRow, entries: StoredEntry[], names: Map<string, string>): TraceStep[] {
  const counts = new Map<StepType, number>();
  return entries.flatMap((found) => {
    const { seq, time, event, actor_id } = found.entry;
    const actor = { id: actor_id, name: names.get(actor_id) ?? actor_id };
    const erased = Boolean(found.stored?.erased_by);
    const told = bringsVerdict(found)
      ? judgingSteps(found, actor.name, row, entries)
      : [eventStep(found, actor.name, row)];
    return told.map((step) => {
      const count = (counts.get(step.type) ?? 0) + 1;
      counts.set(step.type, count);
      const id = count === 1 ? step.type : `${step.type}-${count}`;
      const url = `${publicUrl()}/traces/${row.id}?step=${id}`;
      return { id, ...step, at: time.toISOString(), actor, event, seq, url, erased };
    });
  });
}
