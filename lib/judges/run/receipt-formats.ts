import { createHash } from 'node:crypto';
import { conflict } from '@/lib/core/errors';
import { AUTH_MODES, type ReceiptV1 } from '@/lib/wire/pwcli';
import type { Counts } from '@/lib/wire/redaction';
import type { RunReceipt } from '@/lib/wire/runs';

export const digestOfResult = (text: string): string =>
  `sha256:${createHash('sha256').update(text).digest('hex')}`;

/** pwcli-core's own receipt. It can only say "no network", so a run that had any cannot be put in it. */
export function receiptV1Of(receipt: RunReceipt): ReceiptV1 {
  const { status, endedAt, toolPolicy, approval } = receipt;
  const unfit = (why: string) => conflict('receipt_version', `A 1.0.0 receipt ${why}. Ask for format=json.`);
  if (!receipt.runId.startsWith('run:')) throw unfit('describes a run, not a session');
  if (!endedAt || (status !== 'succeeded' && status !== 'denied' && status !== 'failed'))
    throw unfit('describes a run that has ended');
  if (status !== 'denied' && toolPolicy.networkEgressPolicy !== 'none')
    throw unfit('cannot describe an adapter with network egress');

  const required = approval.required || receipt.sideEffectLevel !== 'read_only';
  return {
    schemaVersion: '1.0.0',
    runId: receipt.runId,
    adapterId: receipt.adapterId ?? 'none',
    intentRef: receipt.intentRef ?? 'none',
    policyRef: receipt.policyRefs.join(',') || 'none',
    status,
    startedAt: receipt.startedAt,
    endedAt,
    authMode: AUTH_MODES.find((mode) => mode === receipt.authMode) ?? 'unavailable',
    approval: {
      required,
      decision: required ? 'required' : 'not_required',
      reason: required ? 'intent_outside_read_only_reference_path' : 'declared_read_only_intent',
    },
    toolPolicy: {
      allowedTools: toolPolicy.allowedTools,
      permissionMode: 'dontAsk',
      networkEgressPolicy: 'none',
      toolEventCounts: toolPolicy.toolEventCounts,
    },
    redaction: receipt.redaction,
    resultDigest: receipt.resultDigest ?? digestOfResult(''),
    ...(receipt.errorCode && { errorCode: receipt.errorCode }),
    rawContentStored: false,
  };
}

/** Agents choose tool names and session ids, so each is a code span that it cannot break out of. */
const code = (text: string) => `\`${text.replace(/[`|\\\p{C}\p{Zl}\p{Zp}]/gu, '\uFFFD')}\``;

const tally = (counts: Counts) =>
  Object.entries(counts)
    .map(([label, count]) => `${count} × ${code(label)}`)
    .join(', ') || 'none';

const table = (head: string[], rows: string[][]) =>
  [head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');

/** The receipt as Markdown, for a pull request. */
export function receiptMarkdownOf(receipt: RunReceipt): string {
  const { approval, untrustedInput, ledger } = receipt;
  const flagged = untrustedInput.flagged > 0 ? `; ${untrustedInput.flagged} flagged for instructions` : '';
  const facts: [string, string | null | undefined][] = [
    ['Of', code(receipt.runId)],
    ['Status', receipt.status + (receipt.errorCode ? ` (${code(receipt.errorCode)})` : '')],
    ['Agent', code(receipt.agent.name)],
    ['Runtime', receipt.runtime && code(receipt.runtime)],
    ['Adapter', receipt.adapterId && code(receipt.adapterId)],
    ['Intent', receipt.intentRef && `${code(receipt.intentRef)}, ${receipt.sideEffectLevel}`],
    ['Redaction policies', receipt.policyRefs.map(code).join(', ')],
    ['Time', receipt.startedAt + (receipt.endedAt ? ` to ${receipt.endedAt}` : '')],
    ['Tool calls', tally(receipt.toolPolicy.toolEventCounts)],
    ['Untrusted input', tally(untrustedInput.sourceCounts) + flagged],
    ['Sensitive values in', tally(receipt.redaction.inputFindingCounts)],
    ['Sensitive values out', tally(receipt.redaction.outputFindingCounts)],
    ['Result digest', receipt.resultDigest && code(receipt.resultDigest)],
    ['Ledger', `entry ${ledger.seq}, ${code(ledger.hash)}`],
  ];
  const decisions = approval.decisions.map(({ action, decision, by, at, digest }) => [
    code(action),
    decision,
    code(by),
    at,
    code(digest),
  ]);
  const undecided = approval.required
    ? 'An approval was required, and nobody gave one.'
    : 'No approval was required.';
  return `${[
    '### Doorward receipt',
    table(
      ['Field', 'Value'],
      facts.flatMap(([name, value]) => (value ? [[name, value]] : [])),
    ),
    decisions.length > 0 ? table(['Action', 'Decision', 'By', 'At', 'Digest'], decisions) : undecided,
    'This receipt holds no prompt, argument or output.',
  ].join('\n\n')}\n`;
}
