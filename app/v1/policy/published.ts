import { z } from 'zod';

export const policyVersion = z.object({ version: z.int().describe('Of the policy that this published') });
