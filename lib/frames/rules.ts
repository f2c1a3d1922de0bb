import type { AppRules, Target } from '@/lib/wire/frames';

export type RuleAnswer =
  { allow: true; requiresApproval?: boolean; reason?: string } | { allow: false; reason: string };

/** Geometra's policy options, in its order of evaluation. */
export function applyRules(rules: AppRules, { id, risk }: Pick<Target, 'id' | 'risk'>): RuleAnswer {
  const deny = (reason: string) => ({ allow: false, reason }) as const;
  const deniedRisks =
    rules.deniedRisks ?? (rules.allowExternalDestructiveByDefault ? [] : ['external', 'destructive']);
  if (rules.deniedActionIds?.includes(id)) return deny(`the action ${id} is denied`);
  if (rules.allowedActionIds?.includes(id) === false)
    return deny(`the action ${id} is not among those allowed`);
  if (deniedRisks.includes(risk)) return deny(`${risk} actions are denied`);
  if (rules.allowedRisks?.includes(risk) === false)
    return deny(`${risk} actions are not among those allowed`);
  if (rules.requireApprovalForRisks?.includes(risk)) {
    return { allow: true, requiresApproval: true, reason: `${risk} actions need approval` };
  }
  return { allow: true };
}
