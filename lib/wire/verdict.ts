import { z } from 'zod';
import { DECISIONS, MODES } from '@/lib/core/vocabulary';
import { claimsReviewSchema } from './answer-trace';
import { assessmentSchema } from './assessment';
import { findingSchema } from './finding';
import { grantTermsSchema, grantUseSchema } from './grants';
import { jsonObject } from './kinds/common';
import { sessionFactsSchema } from './session';
import { sparedSchema } from './survey';

export const REVIEW_DECISIONS = ['ALLOW', 'VERIFY', 'REPLAN', 'HUMAN_REQUIRED', 'BLOCK'] as const;

/** What the frontier reviewer said, or why it said nothing. */
export const reviewSchema = z.union([
  z.object({
    model: z.string(),
    decision: z.enum(REVIEW_DECISIONS),
    reason: z.string(),
    verification_skill: z.string().optional(),
  }),
  z.object({ error: z.string() }),
]);
export type Review = z.infer<typeof reviewSchema>;

/**
 * Everything besides the masked proposal and the policy that a verdict depends on. It is stored with the
 * request, which is what lets any request be judged again.
 */
export const contextSchema = z
  .object({
    now: z.iso.datetime(),
    agent: z.object({ id: z.string(), name: z.string() }),
    mode: z.enum(MODES).describe("The key's mode; a local policy can raise it"),
    paused: z.boolean().optional(),
    guard_paths: z.array(z.string()).optional().describe('Where the server keeps its own data'),
    counters: z
      .object({ verifications: z.int(), replans: z.int() })
      .optional()
      .describe('How often this action was already returned in this agent session'),
    totals: z
      .record(z.string(), z.number())
      .optional()
      .describe('The totals so far, by the keys of `amounts`'),
    grants: z.array(grantTermsSchema).optional(),
    facts: jsonObject.optional().describe('What the kind needs: a frame, learned signals, the registry'),
    session: sessionFactsSchema.optional(),
    added_findings: z
      .array(findingSchema)
      .optional()
      .describe('Found in what masking hid, or why the gateway itself asks'),
    sensor: z.union([assessmentSchema, z.object({ error: z.string() })]).optional(),
    review: reviewSchema.optional(),
    claims_review: claimsReviewSchema.optional(),
  })
  .meta({ id: 'Context' });
export type Context = z.infer<typeof contextSchema>;

export const verdictSchema = z
  .object({
    status: z.enum(['allowed', 'returned', 'blocked', 'held']),
    decision: z.enum(DECISIONS).describe('What policy concluded, whatever the mode'),
    policy_decision: z.enum(DECISIONS).describe("The reducer's decision, before anti-loop and the reviewer"),
    reason: z.string().describe('One plain sentence'),
    advice: z.string().optional(),
    findings: z.array(findingSchema).describe('Strictest first'),
    spared: z.array(sparedSchema).optional().describe('Holds that the survey lifted'),
    grants: z.array(grantUseSchema).optional().describe('The grants that let it through'),
    mode: z.enum(MODES),
    enforced: z.boolean(),
    assessment: assessmentSchema.optional(),
    raw_assessment: assessmentSchema.optional().describe('Before published temperatures rescaled it'),
    verifications_done: z.int().optional().describe('How often the agent checked this action and came back'),
    verification: z
      .object({
        skill: z.string(),
        requirements: z.array(z.string()),
        resumePolicy: z.literal('REEVALUATE_ACTION'),
      })
      .optional(),
    detail: jsonObject.optional().describe("The kind's own trace"),
    amounts: z.record(z.string(), z.number()).optional().describe('What this action adds to each total'),
    warnings: z.array(z.string()).optional().describe('Such as local policy that was ignored'),
    hold_seconds: z.int(),
    approval_seconds: z.int(),
  })
  .meta({ id: 'Verdict' });
export type Verdict = z.infer<typeof verdictSchema>;
