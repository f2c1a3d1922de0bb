import { z } from 'zod';
import {
  adapterSchema,
  intentSchema,
  primitiveSchema,
  provenanceSchema,
  receiptV1Schema,
  redactionPolicySchema,
  sourceRecordSchema,
} from './pwcli';

/** What governs runs. */
export const GOVERNING_TYPES = ['adapter', 'primitive', 'redaction_policy', 'intent'] as const;
/** The rest are records of runs made elsewhere: they are kept, and decide nothing. */
export const ENTRY_TYPES = [...GOVERNING_TYPES, 'receipt', 'provenance', 'source'] as const;
export type EntryType = (typeof ENTRY_TYPES)[number];

export const registryDocumentSchema = z.union([
  adapterSchema,
  primitiveSchema,
  redactionPolicySchema,
  intentSchema,
  receiptV1Schema,
  provenanceSchema,
  sourceRecordSchema,
]);
export type RegistryDocument = z.infer<typeof registryDocumentSchema>;

export const importBody = z.object({
  documents: z
    .array(z.unknown())
    .min(1)
    .max(1000)
    .describe("pwcli-core objects, bare or in a fixture's wrapper"),
  names: z
    .array(z.string().max(1000))
    .max(1000)
    .optional()
    .describe('Where each came from, for error messages'),
});

export const importedSchema = z.object({
  items: z.array(
    z.object({
      type: z.enum(ENTRY_TYPES),
      id: z.string(),
      result: z.enum(['created', 'updated', 'unchanged']),
    }),
  ),
  warnings: z.array(z.string()),
});
export type Imported = z.infer<typeof importedSchema>;

const listed = <T extends z.ZodType>(document: T) =>
  z.object({ document, built_in: z.boolean(), updated_at: z.iso.datetime().nullable() });

export const registrySchema = z.object({
  adapters: z.array(
    listed(adapterSchema).extend({
      last_used_at: z.iso.datetime().nullable(),
      policy_ids: z.array(z.string()),
      missing_policies: z.array(z.string()).describe('While one is missing, the adapter fits no run'),
    }),
  ),
  primitives: z.array(listed(primitiveSchema)),
  redaction_policies: z.array(listed(redactionPolicySchema)),
  intents: z.array(listed(intentSchema)),
});
export type RegistryView = z.infer<typeof registrySchema>;
