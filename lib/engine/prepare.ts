import { isRecord } from '@/lib/core/json';
import { judgeOf } from '@/lib/judges';
import { maskedForLog } from '@/lib/judges/session/log';
import { MASK, maskProposal, maskText } from '@/lib/masking';
import type { Policy } from '@/lib/policy/document';
import type { Finding } from '@/lib/wire/finding';
import type { Proposal } from '@/lib/wire/proposal';
import type { Context } from '@/lib/wire/verdict';
import { JUDGE_FAILED } from './evaluate';
import { applyRules } from './findings';
import type { Prepared } from './types';

const WORD = /[\p{L}\p{N}]+/gu;
const MOST_ADDED = 20;

function wordsIn(value: unknown, words = new Set<string>()): Set<string> {
  if (Array.isArray(value)) for (const item of value) wordsIn(item, words);
  else if (isRecord(value)) for (const entry of Object.entries(value)) wordsIn(entry, words);
  else for (const [word] of String(value).toLowerCase().matchAll(WORD)) words.add(word);
  return words;
}

/** A sentence may quote a secret without the name or flag that gave it away, so whatever masking hid is hidden again. */
function scrubber(raw: Proposal, masked: Proposal): (sentence: string) => string {
  if (raw === masked) return maskText;
  const visible = wordsIn(masked);
  const hidden = new Set([...wordsIn(raw)].filter((word) => !visible.has(word)));
  const beginnings = new Set([...hidden].filter((word) => word.length > 6).map((word) => word.slice(0, 6)));
  const isHidden = (word: string) =>
    hidden.has(word) || (!visible.has(word) && beginnings.has(word.slice(0, 6)));
  return (sentence) =>
    maskText(sentence).replace(WORD, (word) => (isHidden(word.toLowerCase()) ? MASK : word));
}

/** A proposal at each step on its way to the record. */
interface Forms {
  raw: Proposal;
  masked: Proposal;
  withoutContent: Proposal;
  stored: Proposal;
}

function onlyInRaw(
  { raw, masked, withoutContent, stored }: Forms,
  policy: Policy,
  context: Context,
): Finding[] {
  // Daily totals are checked on the stored form, once they are known.
  const withTotals = { totals: {}, ...context };
  const stopping = applyRules(raw, policy, withTotals, { quotable: stored }).findings.filter(
    ({ decision }) => decision !== 'ALLOW',
  );
  if (stopping.length === 0) return [];

  const identity = ({ rule_id, decision, source }: Finding) => `${rule_id} ${decision} ${source}`;
  const shown = new Set(applyRules(stored, policy, withTotals).findings.map(identity));
  const unseen = stopping.filter((finding) => !shown.has(identity(finding)) && shown.add(identity(finding)));
  if (unseen.length === 0) return [];

  // File content is left out of it: its everyday words would be struck from every sentence.
  const [ofSecrets, ofRedacted] = [scrubber(raw, masked), scrubber(withoutContent, stored)];
  const scrub = (sentence: string) => ofRedacted(ofSecrets(sentence));
  return unseen
    .sort((a, b) => Number(b.decision === 'BLOCK') - Number(a.decision === 'BLOCK'))
    .slice(0, MOST_ADDED)
    .map(({ span: _span, ...finding }) => ({
      ...finding,
      sentence: scrub(finding.sentence),
      ...(finding.advice && { advice: scrub(finding.advice) }),
    }));
}

/** Makes a raw proposal fit to judge and to store, without losing what only its secrets or file content show. */
export function prepare(raw: Proposal, policy: Policy, context: Context): Prepared {
  const judge = judgeOf(raw);
  const withoutSecrets = maskProposal(raw);
  const masked = judge.redact?.(withoutSecrets, policy, context) ?? withoutSecrets;
  const withoutContent = judge.forRecord?.(masked) ?? masked;
  const proposal = maskedForLog(withoutContent, policy, context);
  if (proposal === raw) return { proposal, context };

  let added: Finding[];
  try {
    added = onlyInRaw({ raw, masked, withoutContent, stored: proposal }, policy, context);
  } catch {
    added = [JUDGE_FAILED];
  }
  return {
    proposal,
    ...(proposal !== masked && { whileHeld: masked }),
    context:
      added.length > 0
        ? { ...context, added_findings: [...(context.added_findings ?? []), ...added] }
        : context,
  };
}
