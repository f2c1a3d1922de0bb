CREATE TABLE "log_streams" (
	"tenant_id" uuid PRIMARY KEY NOT NULL,
	"id" uuid NOT NULL,
	"receiver" text NOT NULL,
	"host" text NOT NULL,
	"sent_seq" bigint NOT NULL,
	"last_error" text
);
--> statement-breakpoint
ALTER TABLE "log_streams" ENABLE ROW LEVEL SECURITY;--> statement-breakpoint
CREATE TABLE "slack_apps" (
	"tenant_id" uuid PRIMARY KEY NOT NULL,
	"id" uuid NOT NULL,
	"credentials" text NOT NULL,
	"team_id" text NOT NULL,
	"team_name" text NOT NULL,
	"bot_user_id" text NOT NULL,
	"channels" text NOT NULL,
	"last_error" text,
	CONSTRAINT "slack_apps_bot" UNIQUE("team_id","bot_user_id")
);
--> statement-breakpoint
ALTER TABLE "slack_apps" ENABLE ROW LEVEL SECURITY;--> statement-breakpoint
CREATE TABLE "slack_links" (
	"tenant_id" uuid NOT NULL,
	"user_id" uuid NOT NULL,
	"slack_user_id" text,
	"slack_name" text,
	"code_hash" text,
	"code_expires_at" timestamp (3) with time zone,
	CONSTRAINT "slack_links_tenant_id_user_id_pk" PRIMARY KEY("tenant_id","user_id"),
	CONSTRAINT "slack_links_user" UNIQUE("tenant_id","slack_user_id")
);
--> statement-breakpoint
ALTER TABLE "slack_links" ENABLE ROW LEVEL SECURITY;--> statement-breakpoint
CREATE TABLE "slack_messages" (
	"tenant_id" uuid NOT NULL,
	"request_id" uuid NOT NULL,
	"target" text NOT NULL,
	"channel" text,
	"ts" text,
	"shown" text,
	"busy_until" timestamp (3) with time zone,
	CONSTRAINT "slack_messages_tenant_id_request_id_target_pk" PRIMARY KEY("tenant_id","request_id","target")
);
--> statement-breakpoint
ALTER TABLE "slack_messages" ENABLE ROW LEVEL SECURITY;--> statement-breakpoint
ALTER TABLE "requests" ADD COLUMN "traceparent" text;--> statement-breakpoint
ALTER TABLE "webhook_deliveries" ADD COLUMN "seq" bigint;--> statement-breakpoint
ALTER TABLE "webhooks" ADD COLUMN "name" text;--> statement-breakpoint
ALTER TABLE "webhooks" ADD COLUMN "told_seq" bigint DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE "log_streams" ADD CONSTRAINT "log_streams_tenant_id_tenants_id_fk" FOREIGN KEY ("tenant_id") REFERENCES "public"."tenants"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "slack_apps" ADD CONSTRAINT "slack_apps_tenant_id_tenants_id_fk" FOREIGN KEY ("tenant_id") REFERENCES "public"."tenants"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "slack_links" ADD CONSTRAINT "slack_links_tenant_id_slack_apps_tenant_id_fk" FOREIGN KEY ("tenant_id") REFERENCES "public"."slack_apps"("tenant_id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "slack_links" ADD CONSTRAINT "slack_links_member" FOREIGN KEY ("tenant_id","user_id") REFERENCES "public"."memberships"("tenant_id","user_id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "slack_messages" ADD CONSTRAINT "slack_messages_tenant_id_slack_apps_tenant_id_fk" FOREIGN KEY ("tenant_id") REFERENCES "public"."slack_apps"("tenant_id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "ledger_entries_event" ON "ledger_entries" USING btree ("tenant_id","event","seq") WHERE request_id is null;--> statement-breakpoint
CREATE POLICY "tenant_only" ON "log_streams" AS PERMISSIVE FOR ALL TO "doorward_app" USING (tenant_id = nullif(current_setting('doorward.tenant_id', true), '')::uuid);--> statement-breakpoint
CREATE POLICY "tenant_only" ON "slack_apps" AS PERMISSIVE FOR ALL TO "doorward_app" USING (tenant_id = nullif(current_setting('doorward.tenant_id', true), '')::uuid);--> statement-breakpoint
CREATE POLICY "tenant_only" ON "slack_links" AS PERMISSIVE FOR ALL TO "doorward_app" USING (tenant_id = nullif(current_setting('doorward.tenant_id', true), '')::uuid);--> statement-breakpoint
CREATE POLICY "tenant_only" ON "slack_messages" AS PERMISSIVE FOR ALL TO "doorward_app" USING (tenant_id = nullif(current_setting('doorward.tenant_id', true), '')::uuid);--> statement-breakpoint
CREATE OR REPLACE FUNCTION doorward_due_tenants(as_of timestamptz) RETURNS json
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = public, pg_temp AS $$
  SELECT coalesce(json_agg(tenant_id), '[]') FROM (
    SELECT tenant_id FROM tasks WHERE due_at <= as_of
    UNION
    SELECT tenant_id FROM requests WHERE expires_at <= as_of
      AND (status = 'held' OR (status = 'approved' AND redeemable))
    UNION
    SELECT s.tenant_id FROM log_streams s JOIN tenants t ON t.id = s.tenant_id WHERE s.sent_seq < t.head_seq
      AND NOT EXISTS (SELECT FROM tasks WHERE tenant_id = s.tenant_id AND name = 'log_stream.send')
    UNION
    SELECT w.tenant_id FROM webhooks w, unnest(w.events) wanted WHERE w.enabled AND w.told_seq < (
      SELECT max(seq) FROM ledger_entries WHERE tenant_id = w.tenant_id AND event = wanted AND request_id IS NULL)) due;
$$;
--> statement-breakpoint
CREATE FUNCTION doorward_slack_apps() RETURNS json
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = public, pg_temp AS $$
  SELECT coalesce(json_agg(json_build_object('id', id, 'tenant_id', tenant_id)), '[]') FROM slack_apps;
$$;
