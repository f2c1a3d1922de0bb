import { sql } from 'drizzle-orm';
import { index, pgTable, primaryKey, text, uuid } from 'drizzle-orm/pg-core';
import type { Counts, InputSource, Stage } from '@/lib/wire/redaction';
import type { EntryType, RegistryDocument } from '@/lib/wire/registry';
import type { SourceRead } from '@/lib/wire/runs';
import type { Refusal } from '@/lib/wire/session';
import { ofAgent } from './access';
import { counter, instant, jsonText, sealed, tenantId } from './columns';
import { tenants } from './tenants';

export const registryEntries = pgTable(
  'registry_entries',
  {
    tenant_id: tenantId().references(() => tenants.id),
    type: text().$type<EntryType>().notNull(),
    id: text().notNull(),
    document: jsonText<RegistryDocument>().notNull(),
    updated_at: instant().notNull(),
  },
  (t) => [primaryKey({ columns: [t.tenant_id, t.type, t.id] }), sealed()],
);

/** The running facts of an agent's session or run. A missing row is worked out from its history when needed. */
export const agentSessions = pgTable(
  'agent_sessions',
  {
    tenant_id: tenantId(),
    /** Keyed, over the agent and its session id; or `run:`, the agent and the run. */
    session_key: text().notNull(),
    /** One source of each sort that the rules tell apart. */
    read: jsonText<SourceRead[]>().notNull(),
    refused: jsonText<Refusal[]>(),
  },
  (t) => [primaryKey({ columns: [t.tenant_id, t.session_key] }), sealed()],
);

/** Which adapter governed which agent session, and when it last did. */
export const adapterUses = pgTable(
  'adapter_uses',
  {
    tenant_id: tenantId(),
    /** Keyed, over the agent and its session id. */
    session_key: text().notNull(),
    adapter_id: text().notNull(),
    policy_ids: text().array().notNull(),
    used_at: instant().notNull(),
  },
  (t) => [
    primaryKey({ columns: [t.tenant_id, t.session_key, t.adapter_id] }),
    index('adapter_uses_latest').on(t.tenant_id, t.adapter_id, t.used_at),
    sealed(),
  ],
);

/** Text that an agent had redacted, or reported reading. The text itself is never kept. */
export const screenings = pgTable(
  'screenings',
  {
    tenant_id: tenantId(),
    /** Its ledger entry. */
    seq: counter().notNull(),
    agent_id: uuid().notNull(),
    session_key: text(),
    run_id: uuid(),
    stage: text().$type<Stage>().notNull(),
    counts: jsonText<Counts>().notNull(),
    /** Set for text from a source, even if it was withheld: a hook learns of it only after the agent has. */
    source_type: text().$type<InputSource>(),
    /** Null once erased. */
    source_ref: jsonText<string>(),
    flags: text().array().notNull(),
    created_at: instant().notNull(),
  },
  (t) => [
    primaryKey({ columns: [t.tenant_id, t.seq] }),
    index('screenings_session').on(t.session_key, t.seq).where(sql`session_key is not null`),
    index('screenings_run').on(t.run_id, t.seq).where(sql`run_id is not null`),
    ofAgent('screenings', t),
    sealed(),
  ],
);
