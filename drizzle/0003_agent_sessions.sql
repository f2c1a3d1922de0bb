CREATE TABLE "agent_sessions" (
	"tenant_id" uuid NOT NULL,
	"session_key" text NOT NULL,
	"read" text NOT NULL,
	CONSTRAINT "agent_sessions_tenant_id_session_key_pk" PRIMARY KEY("tenant_id","session_key")
);
--> statement-breakpoint
ALTER TABLE "agent_sessions" ENABLE ROW LEVEL SECURITY;--> statement-breakpoint
DROP INDEX "requests_expiry";--> statement-breakpoint
CREATE INDEX "requests_expiry" ON "requests" USING btree ("expires_at") WHERE (status = 'held' or (status = 'approved' and kind in ('tool_call', 'app_action', 'run')));--> statement-breakpoint
CREATE POLICY "tenant_only" ON "agent_sessions" AS PERMISSIVE FOR ALL TO "doorward_app" USING (tenant_id = nullif(current_setting('doorward.tenant_id', true), '')::uuid);--> statement-breakpoint
CREATE OR REPLACE FUNCTION doorward_due_tenants(as_of timestamptz) RETURNS json
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = public, pg_temp AS $$
  SELECT coalesce(json_agg(tenant_id), '[]') FROM (
    SELECT tenant_id FROM tasks WHERE due_at <= as_of
    UNION
    SELECT tenant_id FROM requests WHERE expires_at <= as_of
      AND (status = 'held' OR (status = 'approved' AND kind IN ('tool_call', 'app_action', 'run')))) due;
$$;
