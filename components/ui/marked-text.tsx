'use client';

import clsx from 'clsx';
import { Fragment, useMemo } from 'react';
import type { Finding } from '@/lib/wire/finding';
import { cutText, type Mark, type Piece } from './pieces';
import { DECISION_TONES } from './words';

const MARK = 'rounded-[3px] box-decoration-clone py-0.5 text-fg';
const UNDERLINE = 'underline decoration-2 underline-offset-[5px] [text-decoration-skip-ink:none]';
const MARKS = {
  warn: ['mark', `${UNDERLINE} bg-lamp/22 decoration-lamp`],
  danger: ['mark', `${UNDERLINE} bg-danger/15 decoration-danger`],
  info: ['mark', `${UNDERLINE} bg-info/15 decoration-info`],
  ok: ['mark', `${UNDERLINE} bg-ok/15 decoration-ok`],
  added: ['ins', `${UNDERLINE} bg-ok/18 decoration-ok`],
  removed: ['del', 'bg-danger/15 decoration-danger/60'],
} as const;

const CHIP = 'mx-px select-none rounded-[3px] border px-1 font-medium font-sans text-[11px] tracking-normal';
const ODDITY_TITLES = {
  hidden: 'An invisible character',
  gap: 'A long run of whitespace',
  lookalike: 'Not the character that it looks like',
};

function PieceView({ piece: { text, oddity } }: { piece: Piece }) {
  if (!oddity) return text;
  return (
    <>
      {oddity.type === 'lookalike' && text}
      <span
        title={ODDITY_TITLES[oddity.type]}
        className={clsx(
          CHIP,
          'inline-block whitespace-nowrap indent-0 leading-4',
          oddity.type === 'gap'
            ? 'border-warn/40 bg-warn-soft text-warn'
            : 'border-danger/40 bg-danger-soft text-danger',
        )}
      >
        {oddity.label}
      </span>
    </>
  );
}

/** More chips than this would stall a browser, so such a text has its oddities named in plain words. */
const MAX_PIECES = 4000;

const spelledOut = ({ text, oddity }: Piece) =>
  oddity ? `${oddity.type === 'lookalike' ? text : ''}⟨${oddity.label}⟩` : text;

const NO_MARKS: Mark[] = [];

interface MarkedTextProps {
  text: string;
  marks?: readonly Mark[];
  /** Words rather than code: the surrounding font, and typographic punctuation is not flagged. */
  prose?: boolean;
  className?: string;
}

/** Text from an agent, whole and as text, with spans marked and invisible or look-alike characters named. */
export function MarkedText({ text, marks = NO_MARKS, prose, className }: MarkedTextProps) {
  const stretches = useMemo(() => cutText(text, marks, prose), [text, marks, prose]);
  const crowded = stretches.reduce((count, { pieces }) => count + pieces.length, 0) > MAX_PIECES;
  return (
    <span
      className={clsx(
        'wrap-anywhere [tab-size:4]',
        // Right-to-left letters must not reorder a command's arguments on screen.
        prose ? 'whitespace-pre-wrap' : 'whitespace-break-spaces font-mono [unicode-bidi:isolate-override]',
        className,
      )}
    >
      {stretches.map(({ start, mark, pieces }) => {
        const content = crowded
          ? pieces.map(spelledOut).join('')
          : pieces.map((piece) => <PieceView key={piece.start} piece={piece} />);
        if (!mark) return <Fragment key={start}>{content}</Fragment>;
        const [Tag, look] = MARKS[mark.tone ?? 'warn'];
        return (
          <Tag key={start} title={mark.title} className={clsx(MARK, look)}>
            {content}
          </Tag>
        );
      })}
    </span>
  );
}

/** `MarkedText` in a box of its own. */
export function TextBlock({ className, ...text }: MarkedTextProps) {
  return (
    <div className={clsx('min-w-0 rounded-lg border bg-sunken px-3.5 py-3 text-sm leading-6', className)}>
      <MarkedText {...text} />
    </div>
  );
}

/** The marks that findings put on the text at a JSON pointer into the proposal. */
export function marksAt(findings: readonly Finding[], pointer: string): Mark[] {
  return findings.flatMap(({ span, decision, sentence }) => {
    const tone = DECISION_TONES[decision];
    if (span?.pointer !== pointer || tone === 'ok' || tone === 'neutral') return [];
    return [{ start: span.start, end: span.end, tone, title: sentence }];
  });
}
