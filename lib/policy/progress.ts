import type { Backtest, BacktestEvent, ChangeType } from '@/lib/wire/policy';

export const JSON_LINES = 'application/x-ndjson';

export const CHANGE_HEADINGS: Record<ChangeType, string> = {
  risky_allowed: 'Newly allowed, though a person denied it or labelled it risky',
  interruption_saved: 'Interruptions saved',
  newly_stopped: 'Newly stopped',
  loosened: 'Otherwise milder',
  tightened: 'Otherwise stricter',
};

export type Progress = Extract<BacktestEvent, { progress: unknown }>['progress'];

/** Reads a back-test's stream of progress to its result, for the console and the CLI. */
export async function followBacktest(
  response: Response,
  onProgress: (progress: Progress) => void,
): Promise<Backtest> {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = '';
  for (let part = await reader?.read(); part && !part.done; part = await reader?.read()) {
    const lines = (rest + part.value).split('\n');
    rest = lines.pop() ?? '';
    for (const event of lines.map((line): BacktestEvent => JSON.parse(line))) {
      if ('result' in event) return event.result;
      if ('error' in event) throw new Error(event.error);
      onProgress(event.progress);
    }
  }
  throw new Error('The back-test was cut off. Try again.');
}
