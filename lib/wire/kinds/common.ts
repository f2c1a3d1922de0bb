import { z } from 'zod';
import { isRecord, type Json, type JsonObject } from '@/lib/core/json';

// Bodies reach zod already parsed from JSON, so there is nothing to check below the top level.
export const jsonValue = z.unknown() as z.ZodType<Json, Json>;
// Not `z.record`, which would copy every key of a wide object.
export const jsonObject = z
  .unknown()
  .check(({ value, issues }) => {
    if (!isRecord(value)) issues.push({ code: 'invalid_type', expected: 'record', input: value });
  })
  .meta({ type: 'object', propertyNames: { type: 'string' }, additionalProperties: {} }) as z.ZodType<
  JsonObject,
  JsonObject
>;

/** Fields that a proposal of any kind may carry. All are the agent's own claims, and grant nothing. */
export const commonFields = {
  goal: z.string().optional().describe('What the person asked the agent to do'),
  session_id: z.string().max(256).optional(),
  parent_id: z.uuid().optional().describe('The request that this one is a step of'),
  agent_id: z.string().max(256).optional().describe('A self-reported name; the key decides who the agent is'),
  ask: z.boolean().optional().describe('Ask a person whatever the rules and the mode say'),
};
