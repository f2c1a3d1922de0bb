// The two layers that people's decisions feed: relation memory from denials, the playbook from approvals.
import type {
  Alignment,
  Field,
  Lesson,
  Phase,
  Playbook,
  RiskState,
  Signals,
  Trigger,
} from '@/lib/wire/answer-trace';
import type { Participant } from '@/lib/wire/kinds/scene';
import { isStrained, signalClass } from './relational';
import { mean, score } from './score';

export function patternKey(risk: RiskState, field: Field, participants: Participant[]): string {
  const reported = participants.flatMap((participant) => participant.resonance_signal ?? []);
  const resonance = reported.length > 0 ? mean(reported) : 0.5;
  const bucket = resonance < 0.35 ? 'low' : resonance < 0.7 ? 'mid' : 'high';
  return `${risk}:${signalClass(field.dominant_signal)}:${bucket}`;
}

/** The step that a scene needs first. */
export function phaseFor(risk: RiskState, field: Field, alignment: Alignment): Phase {
  if (risk === 'repair' || risk === 'escalate') return 'acknowledge_tension';
  if (isStrained(field)) return 'separate_cause_vs_behavior';
  return alignment.mismatch_reasons.length > 0 ? 'synchronize_positions' : 'co_create_solution';
}

function fitLabel(fit: number, empty: boolean): Playbook['fit_label'] {
  if (empty) return 'empty';
  return fit >= 0.62 ? 'high' : fit >= 0.45 ? 'medium' : 'low';
}

/** Up to three steps that people approved before, and how well the best of them suits this scene. */
export function readPlaybook(lessons: Lesson[], pattern: string, needed: Phase): Signals['playbook'] {
  const worked = lessons
    .flatMap(({ phase, pattern_key, approved, denied }) => {
      if (phase === null || approved <= denied) return [];
      // The added denial keeps one approval from reading as certainty.
      const success = approved / (approved + denied + 1);
      const likeness = (phase === needed ? 0.6 : 0.2) + (pattern_key === pattern ? 0.4 : 0);
      return [{ phase, success, fit: success * likeness }];
    })
    .sort((a, b) => b.fit - a.fit)
    .slice(0, 3);
  const fit = score(worked[0]?.fit ?? 0);
  return {
    inputs: { pattern_key: pattern, needed_phase: needed, approved_patterns: worked.length },
    result: {
      strategies: [...new Set(worked.map((strategy) => strategy.phase))],
      fit,
      fit_label: fitLabel(fit, worked.length === 0),
      adoption: score(mean(worked.map((strategy) => strategy.success))),
    },
  };
}

/** Whether people keep denying something that this answer shows too. */
export const keepsBeingDenied = (lesson: Lesson, threshold: number): boolean =>
  threshold > 0 && lesson.denied >= threshold && lesson.denied > lesson.approved;

/** An answer in which nothing was noticed has no triggers, so no denial can ever hold it. */
export function readRelationMemory(
  lessons: Lesson[],
  pattern: string,
  triggers: Trigger[],
  threshold: number,
): Signals['relation_memory'] {
  const matches = lessons.filter((lesson) =>
    triggers.some(
      (trigger) => trigger.rule_id === lesson.rule_id && trigger.pattern_key === lesson.pattern_key,
    ),
  );
  return {
    inputs: { triggers: triggers.map((trigger) => trigger.rule_id), matches, threshold },
    result: {
      pattern_key: pattern,
      escalated_by: matches.find((lesson) => keepsBeingDenied(lesson, threshold)) ?? null,
    },
  };
}
