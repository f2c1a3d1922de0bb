import clsx from 'clsx';
import { pointerTo } from '@/lib/core/json';
import type { Finding } from '@/lib/wire/finding';
import { MarkedText, marksAt } from './marked-text';

interface NodeProps {
  value: unknown;
  /** Where `value` lies in the proposal, such as `/input`, so that findings mark their spans. */
  pointer?: string;
  findings?: readonly Finding[];
}

/** A longer list is shown whole as one text, since an element for each item would stall a browser. */
const MAX_OUTLINED = 500;

const isBranch = (value: unknown): value is object =>
  typeof value === 'object' && value !== null && Object.keys(value).length > 0;

function JsonNode({ value, pointer = '', findings = [] }: NodeProps) {
  const marks = marksAt(findings, pointer);
  if (typeof value === 'string' && value !== '') return <MarkedText text={value} marks={marks} />;
  if (!isBranch(value)) {
    const text = JSON.stringify(value) ?? 'null';
    const whole = marks.map((mark) => ({ ...mark, start: 0, end: text.length }));
    return <MarkedText text={text} marks={whole} className="text-info" />;
  }
  if (Object.keys(value).length > MAX_OUTLINED) return <MarkedText text={JSON.stringify(value)} />;
  return (
    <dl>
      {Object.entries(value).map(([key, child]) => {
        const below = isBranch(child) || (typeof child === 'string' && child.includes('\n'));
        return (
          <div key={key} className={clsx(!below && 'flex flex-wrap gap-x-2')}>
            <dt className="min-w-0 text-subtle">
              <MarkedText text={`${key}:`} />
            </dt>
            <dd className={clsx('min-w-0', below && 'ml-0.5 border-line-strong border-l pl-3')}>
              <JsonNode value={child} pointer={pointer + pointerTo(key)} findings={findings} />
            </dd>
          </div>
        );
      })}
    </dl>
  );
}

/** Any JSON, whole, as an outline. Strings are shown unescaped; other values are coloured. */
export function JsonView({ bare, ...node }: NodeProps & { bare?: boolean }) {
  return (
    <div className={clsx('min-w-0 text-sm leading-6', !bare && 'rounded-lg border bg-sunken px-3.5 py-3')}>
      <JsonNode {...node} />
    </div>
  );
}
