import { Problem } from '@/lib/core/errors';
import { isRecord } from '@/lib/core/json';
import { plainIssue } from '@/lib/core/plain-issue';
import {
  adapterSchema,
  intentSchema,
  primitiveSchema,
  provenanceSchema,
  receiptV1Schema,
  redactionPolicySchema,
  sourceRecordSchema,
} from '@/lib/wire/pwcli';
import type { EntryType, RegistryDocument } from '@/lib/wire/registry';
import { isBuiltIn } from './built-in';

/** Each shape, with the name of its pwcli-core schema and the fields that give a bare document away. */
const SHAPES = {
  adapter: {
    schema: adapterSchema,
    file: 'runtime-adapter',
    signs: ['runtime', 'executionMode', 'untrustedInputPolicy'],
  },
  primitive: { schema: primitiveSchema, file: 'primitive', signs: ['allowedIntents', 'kind', 'ux'] },
  redaction_policy: {
    schema: redactionPolicySchema,
    file: 'redaction-policy',
    signs: ['redactionStages', 'defaultHandling'],
  },
  intent: { schema: intentSchema, file: 'intent', signs: ['intent', 'candidatePanels'] },
  receipt: { schema: receiptV1Schema, file: 'run-receipt', signs: ['runId', 'resultDigest'] },
  provenance: { schema: provenanceSchema, file: 'provenance', signs: ['entityId', 'activityId'] },
  source: { schema: sourceRecordSchema, file: 'source', signs: ['sourceType', 'assertionLayer'] },
} as const;
type Shape = keyof typeof SHAPES;

const MOST_FAULTS = 20;

export interface Entry {
  type: EntryType;
  id: string;
  document: RegistryDocument;
}

interface Fault {
  field: string;
  message: string;
}

function shapeOf(document: Record<string, unknown>, schemaRef: unknown): Shape | undefined {
  return (Object.keys(SHAPES) as Shape[]).find((shape) =>
    typeof schemaRef === 'string'
      ? `/${schemaRef}`.endsWith(`/${SHAPES[shape].file}.schema.json`)
      : SHAPES[shape].signs.some((field) => field in document),
  );
}

function idOf(document: Record<string, unknown>): string {
  return String(document.id ?? document.intent ?? document.runId ?? document.entityId);
}

function readOne(given: unknown): Entry | Fault[] {
  const wrapper = isRecord(given) && 'example' in given ? given : undefined;
  const document = wrapper ? wrapper.example : given;
  if (!isRecord(document)) return [{ field: '', message: 'must be a JSON object' }];
  const type = shapeOf(document, wrapper?.schemaRef);
  if (!type)
    return [
      { field: '', message: 'is not a pwcli-core adapter, primitive, redaction policy, intent or record' },
    ];

  const parsed = SHAPES[type].schema.safeParse(document, { error: plainIssue });
  if (!parsed.success)
    return parsed.error.issues.map(({ path, message }) => ({
      field: path.join('.'),
      message: message.slice(0, 500),
    }));
  const id = idOf(parsed.data);
  if (isBuiltIn(id))
    return [
      {
        field: type === 'intent' ? 'intent' : 'id',
        message: 'names that begin with "doorward" are built in',
      },
    ];
  return { type, id, document: parsed.data };
}

/**
 * Reads pwcli-core documents, bare or in a fixture's wrapper. One fault refuses them all, with the path and
 * the rule. `names` say where each came from.
 */
export function readDocuments(documents: unknown[], names?: string[]): Entry[] {
  const entries: Entry[] = [];
  const errors: (Fault & { document: string })[] = [];
  for (const [index, given] of documents.entries()) {
    const read = readOne(given);
    const document = names?.[index] ?? (documents.length > 1 ? `document ${index + 1}` : '');
    if (Array.isArray(read))
      errors.push(...read.slice(0, MOST_FAULTS).map((fault) => ({ document, ...fault })));
    else entries.push(read);
    if (errors.length >= MOST_FAULTS) break;
  }
  if (errors.length === 0) return entries;
  const lines = errors.map(({ document, field, message }) =>
    [document, field, message].filter(Boolean).join(': '),
  );
  throw new Problem(400, 'invalid_document', lines.join('; '), { errors });
}
