import { z } from 'zod';
import { RISKS } from '@/lib/wire/frames';

const patterns = z.array(z.string().min(1).max(2048)).min(1).max(500);
const risks = z.array(z.enum(RISKS));
const ruleId = z.string().regex(/^[\w.-]{1,100}$/, 'must be letters, digits, dots, dashes or underscores');

/** Every list that is present must match. In a pattern, `*` stands for any text. */
const selector = {
  apps: patterns.optional(),
  routes: patterns.optional(),
  action_ids: patterns.optional(),
  risks: risks.min(1).optional(),
  users: patterns.optional().describe("The agent's name, or its owner's e-mail address"),
};

const ruleSchema = z.strictObject({
  id: ruleId,
  ...selector,
  decision: z.enum(['BLOCK', 'HUMAN_APPROVAL']),
  reason: z.string().min(1).max(1000).optional(),
});

const exceptionSchema = z.strictObject({
  id: ruleId,
  ...selector,
  action_ids: z
    .array(z.string().regex(/^[^*]+$/, 'must name an action in full: an exception takes no wildcard'))
    .min(1)
    .max(500),
  reason: z.string().min(1).max(1000),
});

export const appsSection = z.strictObject({
  denied_action_ids: z.array(z.string()).default([]),
  allowed_action_ids: z.array(z.string()).optional().describe('If set, every other action is blocked'),
  denied_risks: risks.default([]),
  allowed_risks: risks.optional().describe('If set, every other risk is blocked'),
  require_approval_for_risks: risks.default([]).describe('External and destructive actions wait anyway'),
  rules: z.array(ruleSchema).max(1000).default([]),
  exceptions: z
    .array(exceptionSchema)
    .max(1000)
    .default([])
    .describe('External or destructive actions that may run without a person'),
  owners: z
    .array(z.strictObject({ ...selector, owner: z.string().min(1).max(256) }))
    .max(1000)
    .default([])
    .describe("The first match names an action's business owner, in place of its contract's"),
  redact_fields: z
    .array(z.string().min(1))
    .default([])
    .describe('Names of fields whose values are hidden in state, input and output, besides secrets'),
  report_seconds: z
    .int()
    .min(1)
    .max(86_400)
    .default(60)
    .describe('A claimed action with no report after this long is shown as unknown'),
});
export type AppsPolicy = z.infer<typeof appsSection>;
export type AppSelector = Pick<AppsPolicy['rules'][number], keyof typeof selector>;
