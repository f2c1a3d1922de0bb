import { z } from 'zod';
import { jsonValue } from './kinds/common';
import { evidenceSchema, MEMORY_SCOPES, memoryValueSchema } from './kinds/memory-write';
import { pageQuery } from './page';

const time = z.iso.datetime();

export const MEMORY_STATES = ['live', 'expired', 'revoked'] as const;
export type MemoryState = (typeof MEMORY_STATES)[number];

const MEMORY_CHANGES = ['written', 'edited', 'expiry_set', 'revoked'] as const;

const party = z.object({ id: z.string(), name: z.string() });
export type Party = z.infer<typeof party>;

const versionFields = {
  version: z.int(),
  value: jsonValue,
  scope: z.enum(MEMORY_SCOPES),
  evidence: z.array(evidenceSchema),
  author: party.describe('The agent that proposed the value, or the person who edited it'),
  approver: party.nullable().describe('Null when policy allowed it without a person'),
  request_id: z.string().nullable(),
  expires_at: time.nullable(),
};

export const memoryEntrySchema = z
  .object({
    id: z.uuid(),
    key: z.string(),
    ...versionFields,
    state: z.enum(MEMORY_STATES),
    confirmed: z.boolean().describe('A person approved or wrote it'),
    revoked_by: party.nullable(),
    created_at: time,
    updated_at: time,
  })
  .meta({ id: 'MemoryEntry' });
export type MemoryEntry = z.infer<typeof memoryEntrySchema>;

const memoryVersionSchema = z.object({ ...versionFields, change: z.enum(MEMORY_CHANGES), at: time });
export type MemoryVersion = z.infer<typeof memoryVersionSchema>;

export const memoryDetailSchema = memoryEntrySchema.extend({
  history: z.array(memoryVersionSchema).describe('Newest first'),
});
export type MemoryDetail = z.infer<typeof memoryDetailSchema>;

export const memoryQuery = z.object({
  key: z.string().max(200).optional(),
  scope: z.enum(MEMORY_SCOPES).optional(),
  state: z
    .enum([...MEMORY_STATES, 'all'])
    .default('live')
    .describe('Agents may ask only for `live`'),
  q: z.string().max(500).optional().describe('Text in the key or the value'),
  ...pageQuery,
  limit: pageQuery.limit.unwrap().default(200),
});
export type MemoryQuery = z.infer<typeof memoryQuery>;

export const memoryPatch = z
  .object({
    version: z.int().optional().describe('The version that the person saw; a stale one is 409'),
    value: memoryValueSchema.optional(),
    expires_at: z.iso.datetime({ offset: true }).nullable().optional().describe('Null keeps it for good'),
  })
  .refine(
    (patch) => patch.value !== undefined || patch.expires_at !== undefined,
    'Send `value` or `expires_at`',
  );
export type MemoryPatch = z.infer<typeof memoryPatch>;
