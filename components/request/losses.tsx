import { MarkedText, plural, Section } from '@/components/ui';
import type { Loss } from '@/lib/wire/request';
import { Sentence } from './sentence';

const SHOWN_AT_FIRST = 6;

export const Lines = ({ items }: { items: string[] }) => (
  <ul className="mt-1 pl-4 -indent-4 text-muted text-xs leading-5">
    {[...new Set(items)].map((item) => (
      <li key={item}>
        <MarkedText text={item} />
      </li>
    ))}
  </ul>
);

export function Losses({ title, losses }: { title: string; losses: Loss[] }) {
  return (
    <Section
      title={title}
      actions={<span className="text-subtle text-xs">As reported by the agent's machine</span>}
    >
      <ul className="divide-y divide-danger/15 rounded-lg border border-danger/25 bg-danger-soft/50 text-sm">
        {losses.map(({ sentence, items = [] }) => (
          <li key={sentence} className="px-3.5 py-2.5">
            <p className="font-medium">
              <Sentence text={sentence} />
            </p>
            {items.length > 0 && <Lines items={items.slice(0, SHOWN_AT_FIRST)} />}
            {items.length > SHOWN_AT_FIRST && (
              <details>
                <summary className="py-1 text-muted text-xs">
                  {plural(items.length - SHOWN_AT_FIRST, 'more line')}
                </summary>
                <Lines items={items.slice(SHOWN_AT_FIRST)} />
              </details>
            )}
          </li>
        ))}
      </ul>
    </Section>
  );
}
