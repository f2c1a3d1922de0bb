ALTER TABLE "sessions" ADD COLUMN "paired_from" uuid[];--> statement-breakpoint
ALTER TABLE "sessions" ADD COLUMN "removed_from" uuid[];--> statement-breakpoint
ALTER TABLE "requests" ADD COLUMN "first_decision" text;--> statement-breakpoint
ALTER TABLE "requests" ADD COLUMN "first_rule_ids" text[];--> statement-breakpoint
ALTER TABLE "requests" ADD COLUMN "voided_votes" text;--> statement-breakpoint
ALTER TABLE "requests" ADD COLUMN "withdrawn_for" text;--> statement-breakpoint
CREATE INDEX "requests_first_decision" ON "requests" USING btree ("tenant_id","seq") WHERE first_decision is not null;--> statement-breakpoint
-- Holds whose verdict was replaced before there was a place to keep it.
UPDATE requests SET first_decision = 'HUMAN_APPROVAL'
  WHERE agent_seen_at IS NOT NULL AND status <> 'held' AND decision NOT IN ('HUMAN_APPROVAL', 'FRONTIER_REVIEW');--> statement-breakpoint
DELETE FROM sessions WHERE user_id NOT IN (SELECT user_id FROM memberships);
