ALTER TABLE "tenants" ADD COLUMN "archived_seq" bigint DEFAULT 0 NOT NULL;--> statement-breakpoint
-- The one way to delete entries: those of the transaction's tenant that an archive holds. What stays is what exports
-- start from, and each remaining request's entries up to the signature that ends their commit.
CREATE FUNCTION doorward_drop_archived(first_seq bigint, wanted_seq bigint) RETURNS void
LANGUAGE plpgsql SECURITY DEFINER SET search_path = public, pg_temp AS $$
DECLARE
  tenant uuid := nullif(current_setting('doorward.tenant_id', true), '')::uuid;
  archived bigint := (SELECT archived_seq FROM tenants WHERE id = tenant);
  upto bigint := least(wanted_seq, coalesce(archived, 0));
  last_kept bigint;
  starts_in_kept_commit boolean;
BEGIN
  DELETE FROM ledger_payloads p USING ledger_entries e
    WHERE p.tenant_id = tenant AND p.seq BETWEEN first_seq AND upto
      AND e.tenant_id = tenant AND e.seq BETWEEN first_seq AND upto AND e.seq = p.seq
      AND e.event NOT IN ('ledger.opened', 'ledger.key_rotated', 'ledger.erased')
      AND NOT EXISTS (SELECT FROM requests r WHERE r.id = e.request_id);
  last_kept := (SELECT max(seq) FROM ledger_payloads WHERE tenant_id = tenant AND seq < first_seq);
  starts_in_kept_commit := last_kept IS NOT NULL AND NOT EXISTS (SELECT FROM ledger_entries
    WHERE tenant_id = tenant AND seq >= last_kept AND seq < first_seq AND signature IS NOT NULL);
  DELETE FROM ledger_entries WHERE tenant_id = tenant AND seq BETWEEN first_seq AND upto AND seq <> archived
    AND seq = ANY (ARRAY(
      SELECT seq FROM (
        SELECT seq, bool_or(has_payload) OVER (PARTITION BY commits_before ORDER BY seq)
            OR (commits_before = 0 AND starts_in_kept_commit) AS stays
          FROM (
            SELECT e.seq, EXISTS (SELECT FROM ledger_payloads p WHERE p.tenant_id = tenant AND p.seq = e.seq
                AND p.seq BETWEEN first_seq AND upto) AS has_payload,
                count(e.signature) OVER (ORDER BY e.seq) - (e.signature IS NOT NULL)::int AS commits_before
              FROM ledger_entries e WHERE e.tenant_id = tenant AND e.seq BETWEEN first_seq AND upto) marked) judged
      WHERE NOT stays));
END $$;
