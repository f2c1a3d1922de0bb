import { ShieldAlert, ShieldCheck } from 'lucide-react';
import { Badge, Code, Fact, Facts, MarkedText, Notice, plural, Section } from '@/components/ui';
import type { LedgerCheck } from '@/lib/wire/traces';

export const LedgerBadge = ({ ledger: { verified } }: { ledger: LedgerCheck }) => (
  <Badge tone={verified ? 'ok' : 'danger'} icon={verified ? ShieldCheck : ShieldAlert}>
    {verified ? 'Ledger verified' : 'Ledger does not verify'}
  </Badge>
);

export function LedgerState({ ledger: { fault, entries, erased, receipt } }: { ledger: LedgerCheck }) {
  if (fault) {
    return (
      <Notice tone="danger" icon={ShieldAlert} title={`Ledger entry ${fault.seq} does not verify`}>
        {fault.reason} The database was changed from outside, so do not rely on this page. Check an export
        with <Code>doorward verify</Code>.
      </Notice>
    );
  }
  return (
    <Section
      title="Ledger"
      description={
        <>
          Only this request's entries were checked. <Code>doorward verify</Code> checks the whole chain.
        </>
      }
    >
      <Facts>
        <Fact label="Verified">{plural(entries, 'entry', 'entries')}, each up to its commit's signature</Fact>
        <Fact label="Erased">{erased > 0 && `${plural(erased, 'payload')}, each named by an erasure`}</Fact>
        <Fact label="Signed at">{receipt && `Entry ${receipt.seq}, by the key ${receipt.key_id}`}</Fact>
        <Fact label="Hash">{receipt && <MarkedText text={receipt.hash} className="text-xs" />}</Fact>
      </Facts>
    </Section>
  );
}
