ALTER TABLE "requests" ADD COLUMN "undone_at" timestamp (3) with time zone;--> statement-breakpoint
ALTER TABLE "agent_sessions" ADD COLUMN "refused" text;--> statement-breakpoint
CREATE INDEX "requests_destroyed" ON "requests" USING btree ("tenant_id","seq") WHERE outcome ~ '"destroyed":[1-9]';--> statement-breakpoint
CREATE INDEX "requests_undone" ON "requests" USING btree ("tenant_id","seq") WHERE undone_at is not null;