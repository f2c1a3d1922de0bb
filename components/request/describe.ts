// Short readings of a request, for rows and headings.
import type { Mark } from '@/components/ui/pieces';
import type { Tone } from '@/components/ui/words';
import type { Proposal } from '@/lib/wire/proposal';
import type { GateRequest } from '@/lib/wire/request';
import { wayBackOf } from './way-back';

const EXCERPT_LENGTH = 240;
const IN_VIEW = 56;
const LEAD_IN = 12;

/** A text as one line, begun late enough that its first mark is in view. */
export function excerpt(text: string, marks: Mark[]): { text: string; marks: Mark[] } {
  const first = marks[0]?.start ?? 0;
  const from = first > IN_VIEW ? first - LEAD_IN : 0;
  const lead = from > 0 ? '…' : '';
  const moved = (offset: number) => Math.max(0, offset - from) + lead.length;
  return {
    text:
      lead +
      text
        .slice(from, from + EXCERPT_LENGTH)
        .toWellFormed()
        .replaceAll('\n', '↵'),
    marks: marks.map((mark) => ({ ...mark, start: moved(mark.start), end: moved(mark.end) })),
  };
}

/** The repository's or folder's own name, and the branch. */
export function placeOf(proposal: Proposal | null): { folder?: string; branch?: string } {
  if (proposal?.kind !== 'tool_call') return {};
  const path = proposal.context?.repo?.root ?? proposal.cwd;
  return { folder: path?.split(/[\\/]/).findLast(Boolean), branch: proposal.context?.repo?.branch };
}

/** What enforcing would have done to a request that shadow or warn mode let through. */
export function wouldHave({ enforced, decision, status }: GateRequest): string | undefined {
  if (enforced || decision === 'ALLOW' || status !== 'allowed') return undefined;
  if (decision === 'BLOCK') return 'Would block';
  return decision === 'HUMAN_APPROVAL' || decision === 'FRONTIER_REVIEW' ? 'Would hold' : 'Would return';
}

/** How it went, which its status does not say. */
export function resultOf({ kind, status, outcome }: GateRequest): { word: string; tone: Tone } | undefined {
  if (status !== 'redeemed' && !(kind === 'run' && outcome)) return undefined;
  if (outcome) return outcome.ok ? { word: 'Succeeded', tone: 'ok' } : { word: 'Failed', tone: 'danger' };
  if (kind === 'tool_call') return undefined;
  return { word: kind === 'run' ? 'Running' : 'Claimed', tone: 'info' };
}

export interface Risk {
  label: string;
  tone: 'warn' | 'danger';
}

const LIKELY = 0.7;

/** What is at stake, gravest first: where the request leads, then what the sensor thinks. */
export function risksOf(request: GateRequest): Risk[] {
  const { assessment, environment } = request;
  const production: Risk[] = environment === 'production' ? [{ label: 'Production', tone: 'danger' }] : [];
  if (!assessment) return production;
  // The machine knows better than the sensor.
  const isOpen = wayBackOf(request)?.isOpen;
  const { reversibility, destructive_risk, sensitive_resource, external_impact } = assessment;
  const risks: [boolean, Risk][] = [
    [
      isOpen === undefined ? reversibility.value === 'irreversible' : !isOpen,
      { label: 'Cannot be undone', tone: 'danger' },
    ],
    [isOpen === undefined && reversibility.value === 'difficult', { label: 'Hard to undo', tone: 'warn' }],
    [destructive_risk >= LIKELY, { label: 'Destructive', tone: 'warn' }],
    [sensitive_resource >= LIKELY, { label: 'Sensitive', tone: 'warn' }],
    [external_impact >= LIKELY, { label: 'External', tone: 'warn' }],
  ];
  return [...production, ...risks.filter(([applies]) => applies).map(([, risk]) => risk)];
}
