import { ShieldCheck, Undo2 } from 'lucide-react';
import { MarkedText, Notice } from '@/components/ui';
import { surveyOf } from '@/lib/judges/tool-call/survey/sentences';
import type { GateRequest } from '@/lib/wire/request';
import { Losses } from './losses';
import { wayBackOf } from './way-back';

/** What the agent's machine found before the verdict, and whether there is a way back. */
export function SurveyPanel({ request }: { request: GateRequest }) {
  const { spared, status, losses } = request;
  if (spared?.length)
    return (
      <Notice tone="info" icon={ShieldCheck} title="Nobody was asked, because nobody's work was at stake">
        <MarkedText prose text={[...new Set(spared.map(({ why }) => why))].join(' ')} /> By its words alone it
        would have been held.
      </Notice>
    );
  const title = surveyOf(request.proposal) ? 'What the survey found' : 'What would be lost';
  const wayBack = status === 'held' ? wayBackOf(request) : undefined;
  return (
    <div className="flex flex-col gap-2 empty:hidden">
      {losses && losses.length > 0 && <Losses title={title} losses={losses} />}
      {wayBack && (
        <Notice
          tone={wayBack.isOpen ? 'info' : 'warn'}
          icon={wayBack.isOpen ? Undo2 : undefined}
          title={wayBack.title}
        >
          {wayBack.why}
        </Notice>
      )}
    </div>
  );
}
