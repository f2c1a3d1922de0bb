import { utteranceOf } from '@/lib/wire/answer-delivery';
import type { GateRequest } from '@/lib/wire/request';

export interface Step {
  number: number;
  request: GateRequest;
}

/** A part of a session's story. Its key is its first request's, so it stays as the session grows. */
export type Passage = { key: string } & (
  | { type: 'prompt'; text: string }
  | { type: 'step'; step: Step }
  | { type: 'fold'; steps: Step[] }
);

const SHORTEST_FOLD = 4;

const isHarmless = ({ kind, status, decision, outcome, undone_at }: GateRequest) =>
  kind === 'tool_call' && status === 'allowed' && decision === 'ALLOW' && !outcome?.files && !undone_at;

/** Requests, oldest first, as a story: each new prompt, then its steps, with long harmless runs folded. */
export function passagesOf(requests: GateRequest[], isNoteworthy: (id: string) => boolean): Passage[] {
  const passages: Passage[] = [];
  let run: Step[] = [];
  let prompt: string | undefined;
  const tell = (step: Step) => passages.push({ key: step.request.id, type: 'step', step });
  function endRun() {
    if (run.length < SHORTEST_FOLD) run.forEach(tell);
    else passages.push({ key: `fold ${run[0]?.request.id}`, type: 'fold', steps: run });
    run = [];
  }
  for (const [index, request] of requests.entries()) {
    const text = request.proposal?.goal || utteranceOf(request.proposal)?.prompt;
    if (text && text !== prompt) {
      endRun();
      passages.push({ key: `prompt ${request.id}`, type: 'prompt', text });
      prompt = text;
    }
    const step = { number: index + 1, request };
    if (isHarmless(request) && !isNoteworthy(request.id)) run.push(step);
    else {
      endRun();
      tell(step);
    }
  }
  endRun();
  return passages;
}
