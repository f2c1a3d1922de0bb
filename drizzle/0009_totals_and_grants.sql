CREATE TABLE "grants" (
	"id" uuid PRIMARY KEY NOT NULL,
	"tenant_id" uuid NOT NULL,
	"agent_id" uuid NOT NULL,
	"request_id" uuid,
	"digest" text,
	"rule_ids" text[],
	"tool" text,
	"command" text,
	"condition" text,
	"pins" text NOT NULL,
	"made_by" text NOT NULL,
	"actor_id" text NOT NULL,
	"person_id" uuid,
	"uses" integer,
	"used" integer NOT NULL,
	"last_request_id" uuid,
	"created_at" timestamp (3) with time zone NOT NULL,
	"expires_at" timestamp (3) with time zone NOT NULL,
	"revoked_at" timestamp (3) with time zone,
	CONSTRAINT "grants_within_uses" CHECK (uses is null or used <= uses),
	CONSTRAINT "grants_end_soon" CHECK (expires_at <= created_at + interval '8 hours')
);
--> statement-breakpoint
ALTER TABLE "grants" ENABLE ROW LEVEL SECURITY;--> statement-breakpoint
CREATE TABLE "total_entries" (
	"tenant_id" uuid NOT NULL,
	"series" text NOT NULL,
	"at" timestamp (3) with time zone NOT NULL,
	"amount" double precision NOT NULL,
	"kept_until" timestamp (3) with time zone NOT NULL
);
--> statement-breakpoint
ALTER TABLE "total_entries" ENABLE ROW LEVEL SECURITY;--> statement-breakpoint
ALTER TABLE "grants" ADD CONSTRAINT "grants_agent_fk" FOREIGN KEY ("tenant_id","agent_id") REFERENCES "public"."agents"("tenant_id","id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "grants_agent" ON "grants" USING btree ("agent_id","expires_at");--> statement-breakpoint
CREATE INDEX "grants_end" ON "grants" USING btree ("tenant_id","expires_at");--> statement-breakpoint
CREATE INDEX "total_entries_series" ON "total_entries" USING btree ("tenant_id","series","at");--> statement-breakpoint
CREATE INDEX "total_entries_end" ON "total_entries" USING btree ("tenant_id","kept_until");--> statement-breakpoint
CREATE POLICY "tenant_only" ON "grants" AS PERMISSIVE FOR ALL TO "doorward_app" USING (tenant_id = nullif(current_setting('doorward.tenant_id', true), '')::uuid);--> statement-breakpoint
CREATE POLICY "tenant_only" ON "total_entries" AS PERMISSIVE FOR ALL TO "doorward_app" USING (tenant_id = nullif(current_setting('doorward.tenant_id', true), '')::uuid);