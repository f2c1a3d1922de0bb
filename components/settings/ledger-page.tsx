'use client';

import { Download } from 'lucide-react';
import { shellWord } from '@/components/agents/snippets';
import { DownloadLink, useApi, useCan, useMe } from '@/components/api';
import { buttonClass, CopyLine, Fact, Facts, formatCount, Loaded, Panel, Section } from '@/components/ui';
import { ArchiveSection } from './archive';
import { LogStreamSection } from './log-stream';

const EXPORT_FILE = 'doorward-ledger.jsonl';

export function LedgerPage() {
  const { server } = useMe();
  const isAdmin = useCan('admin');
  const ledger = useApi('/v1/ledger');
  return (
    <Loaded query={ledger}>
      {({ receipt, public_key, archived, since }) => (
        <>
          <Section
            title="Ledger"
            description="Every proposal and decision is an entry in one hash chain, whose head the server signs."
            actions={
              <DownloadLink
                path="/v1/ledger/export"
                download={EXPORT_FILE}
                className={buttonClass({ variant: 'primary' })}
              >
                <Download aria-hidden className="size-3.5" /> Export
              </DownloadLink>
            }
          >
            <Panel>
              <Facts>
                <Fact label="Entries">{formatCount(receipt.seq)}</Fact>
                <Fact label="Head">
                  <code>{receipt.hash}</code>
                </Fact>
                <Fact label="Signing key">
                  <code>{receipt.key_id}</code>
                </Fact>
              </Facts>
            </Panel>
          </Section>
          <Section
            title="Public key"
            description="Keep a copy away from this server: it shows who signed an export."
          >
            <CopyLine text={public_key} label="Copy the public key" />
          </Section>
          <Section
            title="Verify an export"
            description="Run this in the folder that holds the export. It needs no server, and names the first entry that was changed, dropped or moved."
          >
            <CopyLine
              text={`${server.cli} verify ${EXPORT_FILE} --public-key=${shellWord(public_key)}`}
              label="Copy the command"
            />
          </Section>
          <Section
            title="Today's receipt"
            description="Keep it, and pass it as --receipt when you verify a later export: it exposes a ledger that was cut short."
          >
            <CopyLine text={JSON.stringify(receipt)} label="Copy the receipt" />
          </Section>
          {isAdmin && <LogStreamSection head={receipt.seq} />}
          {isAdmin && <ArchiveSection archived={archived} since={since} />}
        </>
      )}
    </Loaded>
  );
}
