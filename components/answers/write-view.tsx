import { Fact, Facts, formatDuration, MarkedText, TextBlock, TextDiff } from '@/components/ui';
import { traceOf } from '@/lib/wire/answer-trace';
import { scopeOf } from '@/lib/wire/kinds/memory-write';
import type { GateRequest } from '@/lib/wire/request';
import { AnswerView, Labelled } from './answer-view';
import { EvidenceList } from './evidence-list';
import { concernsAt, SCOPE_WORDS, textOfValue } from './words';

/** A memory write: before, after, where it was learned and who can read it. */
export function WriteView({ request }: { request: GateRequest }) {
  if (request.proposal?.kind !== 'memory_write') return null;
  const write = request.proposal;
  const current = traceOf(request)?.current_entry;
  const value = textOfValue(write.value);
  const marks = concernsAt(request.findings, '/value');
  const before = current && textOfValue(current.value);
  const replaces = before !== undefined && before !== value;
  return (
    <div className="flex min-w-0 flex-col gap-4">
      {(!replaces || marks.length > 0) && (
        <Labelled label="To be remembered">
          <TextBlock text={value} marks={marks} prose />
        </Labelled>
      )}
      {replaces && (
        <TextDiff
          prose
          before={before}
          after={value}
          beforeLabel="Remembered before"
          afterLabel="To be remembered"
        />
      )}
      <Facts>
        <Fact label="Key">
          <MarkedText text={write.key} />
        </Fact>
        <Fact label="Replaces">
          {current
            ? `Version ${current.version}${current.live ? '' : ', which is no longer live'}`
            : 'Nothing: the key is new'}
        </Fact>
        <Fact label="Kept as">{SCOPE_WORDS[scopeOf(write)]}</Fact>
        <Fact label="Kept for">{write.ttl_seconds && formatDuration(write.ttl_seconds * 1000)}</Fact>
        <Fact label="Readable by">Every agent and member of this tenant</Fact>
        <Fact label="Agent's evidence">
          <EvidenceList evidence={write.evidence ?? []} />
        </Fact>
      </Facts>
      <AnswerView request={request} />
    </div>
  );
}
