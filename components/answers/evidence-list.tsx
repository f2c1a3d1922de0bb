import { MarkedText } from '@/components/ui';
import type { Evidence } from '@/lib/wire/kinds/memory-write';

export function EvidenceList({ evidence }: { evidence: Evidence[] }) {
  if (evidence.length === 0) return <span className="text-subtle">None given</span>;
  return (
    <ul className="flex min-w-0 flex-col gap-1.5">
      {[...evidence.entries()].map(([position, { quote, source, message_id }]) => (
        <li key={position} className="flex min-w-0 flex-col border-line-strong border-l-2 pl-2.5">
          {quote && <MarkedText text={quote} prose />}
          <MarkedText
            text={[source, message_id].filter(Boolean).join(', ')}
            prose
            className="text-subtle text-xs"
          />
        </li>
      ))}
    </ul>
  );
}
