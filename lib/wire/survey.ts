import { z } from 'zod';

const text = z.string().max(1000);
const count = z.int().nonnegative();

/** What one act of a call would take away. */
const stakeSchema = z.object({
  act: z.string().max(5000).describe('The question that this answers, as the judge words it'),
  kind: z
    .enum(['delete', 'overwrite', 'discard', 'commits', 'stashes'])
    .describe('`total` counts files, except for `commits` and `stashes`'),
  target: text,
  leads_to: z.array(text).max(20).optional().describe('Where links on the way really lead'),
  total: count,
  in_git: count.describe('Of the total, what git still holds afterwards'),
  agents: count.describe("Of the total, what this agent session made. The rest is a person's"),
  lines: count.optional().describe("Lines of a person's changes that are in no commit"),
  items: z.array(text).max(50).describe('Some of what a person would lose'),
  repository: z.boolean().optional().describe('A repository itself would go'),
  partial: z.boolean().optional().describe('The look failed or ran out of time, so there may be more'),
});
export type Stake = z.infer<typeof stakeSchema>;

const scriptSchema = z.object({
  file: text,
  sha256: z.string().max(64).optional(),
  by_agent: z.boolean().optional(),
  unread: text.optional().describe('Why it could not be read'),
});
export type Script = z.infer<typeof scriptSchema>;

const lineSchema = z.object({ file: text, line: count, text: text.describe('Masked') });
export type Line = z.infer<typeof lineSchema>;

const stepSchema = lineSchema.extend({
  rule_id: z.string().max(100),
  does: text.describe("The built-in rule's sentence"),
});
export type Step = z.infer<typeof stepSchema>;

const destinationSchema = z.object({
  act: z.string().max(5000),
  kind: z.enum(['database', 'kubernetes', 'docker', 'terraform', 'cloud']),
  name: text.describe('A host, context, workspace or profile'),
  source: text.describe('Where the name was found, such as `DATABASE_URL in .env`'),
  reach: z.enum(['local', 'remote', 'production']),
});
export type Destination = z.infer<typeof destinationSchema>;

export const surveySchema = z
  .object({
    stakes: z.array(stakeSchema).max(100).optional(),
    scripts: z.array(scriptSchema).max(100).optional().describe('The files that the call runs'),
    steps: z.array(stepSchema).max(50).optional().describe('Their lines that a rule objects to'),
    script_deletes: z.array(text).max(50).optional().describe('The paths that they delete'),
    destinations: z.array(destinationSchema).max(50).optional(),
    leaks: z.array(lineSchema).max(20).optional().describe('Secrets in what a commit or push would carry'),
    saved: z.boolean().optional().describe('A checkpoint is safely written, and holds all that would go'),
    unsaved: z
      .object({ why: text, items: z.array(text).max(50) })
      .optional()
      .describe("A person's files that would go, and that no checkpoint could take"),
  })
  .meta({ id: 'Survey' });
export type Survey = z.infer<typeof surveySchema>;

export const sparedSchema = z.object({
  rule_id: z.string(),
  sentence: z.string().describe('What the words alone would have been held for'),
  why: z.string().describe('What the survey found'),
});
export type Spared = z.infer<typeof sparedSchema>;
