import { sql } from 'drizzle-orm';
import { boolean, index, integer, pgTable, primaryKey, text, uniqueIndex, uuid } from 'drizzle-orm/pg-core';
import type { Screen } from '@/lib/frames/screen';
import type { TraceEvent } from '@/lib/wire/geometra';
import { counter, instant, jsonText, sealed, tenantId } from './columns';
import { requests } from './requests';
import { tenants } from './tenants';

/** An app that has published a frame. */
export const apps = pgTable(
  'apps',
  {
    tenant_id: tenantId().references(() => tenants.id),
    name: text().notNull(),
    session_id: text().notNull(),
    /** Of its current frame. */
    frame_seq: counter().notNull(),
    listening_until: instant(),
  },
  (t) => [primaryKey({ columns: [t.tenant_id, t.name] }), sealed()],
);

/** A stretch of an app's life, with the counts that its ids are made from. */
export const appSessions = pgTable(
  'app_sessions',
  {
    tenant_id: tenantId().references(() => tenants.id),
    app: text().notNull(),
    id: text().notNull(),
    started_at: instant().notNull(),
    frames: integer().notNull().default(0),
    actions: integer().notNull().default(0),
    events: integer().notNull().default(0),
  },
  (t) => [primaryKey({ columns: [t.tenant_id, t.app, t.id] }), sealed()],
);

export const appFrames = pgTable(
  'app_frames',
  {
    tenant_id: tenantId().references(() => tenants.id),
    app: text().notNull(),
    /** Counts over all of the app's sessions. */
    seq: counter().notNull(),
    session_id: text().notNull(),
    /** The public id. An app may choose it, so it need not be unique. */
    id: text().notNull(),
    route: text(),
    screen: jsonText<Screen>().notNull(),
    /** An action refers to it, so it outlives the latest hundred. */
    pinned: boolean().notNull().default(false),
    created_at: instant().notNull(),
  },
  (t) => [
    primaryKey({ columns: [t.tenant_id, t.app, t.seq] }),
    index('app_frames_session').on(t.tenant_id, t.app, t.session_id, t.seq),
    index('app_frames_loose').on(t.tenant_id, t.app, t.seq).where(sql`not pinned`),
    sealed(),
  ],
);
export type FrameRow = typeof appFrames.$inferSelect;

/** What a live `app_action` request has beyond its row in `requests`. */
export const appActions = pgTable(
  'app_actions',
  {
    request_id: uuid()
      .primaryKey()
      .references(() => requests.id, { onDelete: 'cascade' }),
    tenant_id: tenantId(),
    app: text().notNull(),
    session_id: text().notNull(),
    number: integer().notNull(),
    /** The input with its secrets, encrypted. It is kept only while the app may yet claim it. */
    sealed_input: text(),
    /** Set while it waits for the app: its place in the line, which is the ledger's order. */
    queued_seq: counter(),
    report_by: instant(),
    /** It has ended, and the app's next frame is its `frame_after`. */
    awaits_frame: boolean().notNull().default(false),
    frame_asked: counter(),
    frame_claimed: counter(),
    frame_after: counter(),
  },
  (t) => [
    uniqueIndex('app_actions_order').on(t.tenant_id, t.app, t.session_id, t.number),
    index('app_actions_queue').on(t.tenant_id, t.app, t.queued_seq).where(sql`queued_seq is not null`),
    index('app_actions_awaiting').on(t.tenant_id, t.app).where(sql`awaits_frame`),
    sealed(),
  ],
);
export type ActionRow = typeof appActions.$inferSelect;

export type EventBody = Omit<TraceEvent, 'id' | 'requestId' | 'timestamp'>;

/** A session's trace, in Geometra's words. The ledger is the record; this is its numbered view. */
export const appEvents = pgTable(
  'app_events',
  {
    tenant_id: tenantId(),
    app: text().notNull(),
    session_id: text().notNull(),
    number: integer().notNull(),
    request_id: uuid()
      .notNull()
      .references(() => requests.id, { onDelete: 'cascade' }),
    agent_id: uuid().notNull(),
    body: jsonText<EventBody>().notNull(),
    at: instant().notNull(),
  },
  (t) => [
    primaryKey({ columns: [t.tenant_id, t.app, t.session_id, t.number] }),
    index('app_events_request').on(t.request_id),
    sealed(),
  ],
);
