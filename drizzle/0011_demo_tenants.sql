ALTER TABLE "tenants" ADD COLUMN "demo" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "tenants" ADD COLUMN "demo_clock" timestamp (3) with time zone;--> statement-breakpoint
-- One statement, so that foreign keys are checked only once every table has lost its rows.
CREATE FUNCTION doorward_remove_demos() RETURNS json
LANGUAGE plpgsql SECURITY DEFINER SET search_path = public, pg_temp AS $$
DECLARE
  demos uuid[] := ARRAY(SELECT id FROM tenants WHERE demo FOR UPDATE);
BEGIN
  EXECUTE (
    SELECT format('WITH %s DELETE FROM tenants WHERE id = ANY ($1)',
      string_agg(format('%I AS (DELETE FROM public.%I WHERE tenant_id = ANY ($1))', 'from_' || relname, relname), ', '))
    FROM pg_class c
    WHERE relnamespace = 'public'::regnamespace AND relkind = 'r'
      AND EXISTS (SELECT FROM pg_policy WHERE polrelid = c.oid AND 'doorward_app'::regrole = ANY (polroles))
      AND EXISTS (SELECT FROM pg_attribute WHERE attrelid = c.oid AND attname = 'tenant_id')
  ) USING demos;
  RETURN to_json(cardinality(demos));
END $$;
