import { z } from 'zod';
import { drillSettingsSchema } from '@/lib/wire/oversight';

const { enabled, one_in } = drillSettingsSchema.shape;

export const oversightSection = z.strictObject({
  second_label_share: z
    .number()
    .min(0)
    .max(1)
    .default(0.1)
    .describe('The share of labelled requests that a second reviewer labels blind'),
  quick_approval_seconds: z
    .number()
    .min(0)
    .max(600)
    .default(3)
    .describe('An approval quicker than this counts as unread'),
  drills: z.strictObject({ enabled: enabled.default(false), one_in: one_in.default(25) }).prefault({}),
});
