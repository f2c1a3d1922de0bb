import { isSelfProtection } from '@/lib/policy/built-in';
import type { Finding } from '@/lib/wire/finding';
import type { GrantTerms, GrantUse } from '@/lib/wire/grants';
import { covers } from './allowing';
import type { Rule } from './schema';
import { hitsOf } from './stopping';
import { isInScope, MOST_PARTS, type Subject } from './subject';

/** A pause and an explicit ask are of the category `agent`. */
export const mayBeGranted = (finding: Finding): boolean =>
  finding.decision !== 'BLOCK' && finding.category !== 'agent' && !isSelfProtection(finding);

interface Reach {
  whole: boolean;
  lifts(finding: Finding): boolean;
}

/** `rules` are those that the findings came from: a finding shows only the first place where its rule matches. */
function reachOf({ id, rule_ids, ...named }: GrantTerms, subject: Subject, rules: Rule[]): Reach | undefined {
  if (rule_ids) return { whole: true, lifts: (finding) => rule_ids.includes(finding.rule_id) };
  const { reading } = subject;
  const grant: Rule = { id, decision: 'ALLOW', tool: named.tool, command: named.command, if: named.if };
  if (!reading || Math.max(reading.invocations.length, reading.effects.length) > MOST_PARTS) return undefined;
  // Naming a shell tool names none of the programs in a chain.
  if (!isInScope(grant, subject) || (!grant.command && reading.invocations.length > 1)) return undefined;
  if (covers(grant, subject, reading, undefined)) return { whole: true, lifts: () => true };
  return {
    whole: false,
    lifts(finding) {
      const own = finding.source ? rules.filter((rule) => rule.id === finding.rule_id) : [];
      const parts = [finding, ...own.flatMap((rule) => [...hitsOf(rule, subject)])];
      return parts.length <= MOST_PARTS && parts.every(({ span }) => covers(grant, subject, reading, span));
    },
  };
}

export interface Granted {
  findings: Finding[];
  uses: GrantUse[];
  /** A grant speaks for the whole call, so no sensor is asked. */
  whole: boolean;
}

/** Lifts each hold that a grant covers. Only a grant of the exact action can lift one that is `ofSession`. */
export function applyGrants(
  grants: GrantTerms[],
  subject: Subject,
  rules: Rule[],
  findings: Finding[],
  ofSession: Finding[],
): Granted {
  const granted: Granted = { findings, uses: [], whole: false };
  const stops = ({ decision }: Finding) => decision !== 'ALLOW';
  if (findings.length > MOST_PARTS) return granted;
  for (const grant of grants) {
    const reach = reachOf(grant, subject, rules);
    if (!reach) continue;
    const holds = granted.findings.filter(stops);
    const lifted = holds.filter(
      (hold) => mayBeGranted(hold) && (grant.rule_ids || !ofSession.includes(hold)) && reach.lifts(hold),
    );
    // Where no rule objects, it is a sensor that held the call.
    const answersSensor = reach.whole && !findings.some(stops) && granted.uses.length === 0;
    if (lifted.length === 0 && !answersSensor) continue;
    granted.whole ||= reach.whole;
    granted.uses.push({
      id: grant.id,
      by: grant.by,
      rule_ids: [...new Set(lifted.map((hold) => hold.rule_id))],
    });
    granted.findings = [
      {
        rule_id: 'grant.used',
        category: 'grant',
        decision: 'ALLOW',
        sentence: `${grant.by} granted this beforehand.`,
      },
      ...granted.findings.filter((finding) => !lifted.includes(finding)),
    ];
  }
  return granted;
}
