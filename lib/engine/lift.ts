import type { Policy } from '@/lib/policy/document';
import type { Reading } from '@/lib/policy/reading';
import { type Route, routeMatches } from '@/lib/policy/sections/routing';
import type { Finding } from '@/lib/wire/finding';
import type { Spared } from '@/lib/wire/survey';
import type { Context } from '@/lib/wire/verdict';

const needsAnother = ({ quorum, not_own, deciders }: Route): boolean =>
  quorum > 1 || not_own || (deciders !== undefined && !deciders.includes('owner'));

/**
 * The holds that the survey lifts. Any key can claim a survey, so it lifts only what the agent's owner could
 * have approved alone, and nothing that a tenant or a repository has said a word about.
 */
export function lifts(
  findings: Finding[],
  reading: Reading | undefined,
  policy: Policy,
  context: Context,
): Spared[] | undefined {
  if (!reading?.spared || policy.preset === 'strict' || policy.survey === 'tighten') return undefined;
  const { spared, environment, server } = reading;
  const holds = findings.filter(({ decision }) => decision !== 'ALLOW');
  const isAnswered = ({ rule_id, decision, source }: Finding) =>
    decision === 'HUMAN_APPROVAL' &&
    source === undefined &&
    !Object.hasOwn(policy.overrides, rule_id) &&
    spared.some((lifted) => lifted.rule_id === rule_id);
  if (holds.length === 0 || !holds.every(isAnswered)) return undefined;
  const held = {
    kind: 'tool_call',
    agent: context.agent.name,
    environment: environment.name,
    server,
    findings: holds,
  };
  const isRouted = policy.routing.routes.some((route) => needsAnother(route) && routeMatches(route, held));
  return isRouted ? undefined : spared;
}
