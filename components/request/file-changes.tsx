import { FileWarning, Undo2 } from 'lucide-react';
import { CopyLine, formatTime, Notice, plural, Section } from '@/components/ui';
import type { FileChanges as Changes, GateRequest } from '@/lib/wire/request';
import { Lines } from './losses';

export const countsOf = ({ changed, deleted, created }: Changes) =>
  Object.entries({ deleted, changed, created })
    .filter(([, count]) => count > 0)
    .map(([word, count]) => `${plural(count, 'file')} ${word}`)
    .join(', ') || 'Only folders changed';

/** What a call that ran did to files, and the way back. The server never changes a machine's files itself. */
export function FileChanges({ request: { outcome, undone_at } }: { request: GateRequest }) {
  const files = outcome?.files;
  if (!files && !undone_at) return null;
  return (
    <Section title="What it did to files">
      <div className="flex flex-col gap-3 text-sm">
        {undone_at && (
          <Notice tone="info" icon={Undo2} title="Undone">
            It was taken back on the agent's machine, {formatTime(undone_at)}.
          </Notice>
        )}
        {files && files.destroyed > 0 && !undone_at && (
          <Notice
            tone="warn"
            icon={FileWarning}
            title={`Destroyed your work in ${plural(files.destroyed, 'file')}`}
          >
            What was there is in no commit.
          </Notice>
        )}
        {files && (
          <div>
            <p className="font-medium">{countsOf(files)}</p>
            <Lines items={files.paths} />
          </div>
        )}
        {files && !undone_at && (
          <div className="flex flex-col gap-1.5">
            <p className="text-muted">
              To take it back, run this on the agent's machine.
              {files.unsaved > 0 &&
                ` ${plural(files.unsaved, 'file')} could not be saved, and will not come back.`}
            </p>
            <CopyLine text={`doorward undo ${files.checkpoint}`} label="Copy the undo command" />
          </div>
        )}
      </div>
    </Section>
  );
}
