import { z } from 'zod';
import { MODES, type Mode, strictestMode } from '@/lib/core/vocabulary';
import { groupSchema } from '@/lib/wire/access';
import { word } from '../rules/schema';

const mode = word(MODES);

export const minimumModeSchema = z
  .union([mode, z.strictObject({ default: mode.optional(), groups: z.record(groupSchema, mode).optional() })])
  .describe("No agent runs in a milder mode: one for the tenant, or by the groups of the agent's owner");
type MinimumMode = z.infer<typeof minimumModeSchema> | undefined;

export const groupMinimums = (minimum: MinimumMode): Record<string, Mode> =>
  (typeof minimum === 'object' && minimum.groups) || {};

export function minimumFor(minimum: MinimumMode, groups: string[]): Mode {
  const theirs = Object.entries(groupMinimums(minimum)).filter(([group]) => groups.includes(group));
  return strictestMode([
    typeof minimum === 'object' ? minimum.default : minimum,
    ...theirs.map(([, each]) => each),
  ]);
}
