'use client';

import { Download } from 'lucide-react';
import { useState } from 'react';
import { DownloadLink } from '@/components/api';
import { call } from '@/components/api/call';
import { FormDialog } from '@/components/form';
import { Button, Field, formatCount, Input, Notice, plural, Section } from '@/components/ui';
import { secondsAfter } from '@/lib/core/time';
import { ARCHIVE_ENTRIES, type Archived } from '@/lib/wire/archive';

const PATH = '/v1/ledger/archive';
const dayOf = (time: Date) => time.toISOString().slice(0, 10);

export function ArchiveSection({ archived, since }: { archived: number; since: string | null }) {
  const [before, setBefore] = useState(() => dayOf(secondsAfter(new Date(), -90 * 86_400)));
  const hasEntries = since !== null && before > dayOf(new Date(since));
  const standing = archived > 0 ? `The first ${formatCount(archived)} entries are archived. ` : '';
  return (
    <Section
      title="Archive"
      description={`${standing}Move old entries to a signed file, and drop their settled requests from the database.`}
    >
      <div className="flex">
        <FormDialog
          title="Archive old entries"
          description="Nothing is dropped until your saved file has come back and verified. Open and labelled requests stay, and totals keep counting."
          trigger={<Button>Archive old entries</Button>}
          action="Verify and drop"
          submit={(fields) => call<Archived>('POST', PATH, fields.get('archive'))}
          result={({ through, dropped, kept }) => ({
            title: `Archived up to entry ${formatCount(through)}`,
            description: `Dropped ${plural(dropped, 'request')}, and kept ${formatCount(kept)}. Keep the file safe: it is now the only copy.`,
          })}
        >
          <Field
            label="Entries before"
            hint={
              hasEntries
                ? `A day in UTC. One file takes up to ${formatCount(ARCHIVE_ENTRIES)} entries.`
                : 'The ledger has no entries before this day.'
            }
          >
            <Input type="date" value={before} onChange={({ target }) => setBefore(target.value)} />
          </Field>
          <div className="flex">
            {hasEntries ? (
              <DownloadLink path={PATH} params={{ before }}>
                <Download aria-hidden className="size-3.5" /> Download the archive
              </DownloadLink>
            ) : (
              <Button icon={Download} disabled>
                Download the archive
              </Button>
            )}
          </div>
          <Field label="The saved file">
            <Input type="file" name="archive" accept=".jsonl" required className="content-center" />
          </Field>
          <Notice tone="warn">
            Erasure cannot reach an archive. Earlier releases of <code>doorward verify</code> cannot read it,
            or later exports.
          </Notice>
        </FormDialog>
      </div>
    </Section>
  );
}
