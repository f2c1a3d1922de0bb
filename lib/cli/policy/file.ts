import type { Http } from '@/lib/client/sdk/http';
import type { JsonObject } from '@/lib/core/json';
import type { LineIssue } from '@/lib/engine/policy-files/yaml';
import { CHANGE_HEADINGS, followBacktest, JSON_LINES } from '@/lib/policy/progress';
import { type Backtest, CHANGE_TYPES } from '@/lib/wire/policy';
import { oneLine, paint, print, printTable, warn } from '../terminal';

export function printErrors(path: string, errors: LineIssue[]): void {
  for (const { line, message } of errors) warn(`${path}:${line}: ${oneLine(message)}`);
}

export function printWarnings(path: string, warnings: LineIssue[]): void {
  printErrors(
    path,
    warnings.map(({ line, message }) => ({ line, message: `warning: ${message}` })),
  );
}

export async function runBacktest(http: Http, document: JsonObject): Promise<Backtest> {
  const response = await http.send('POST', '/v1/policy/backtest', {
    body: { document },
    headers: { accept: JSON_LINES },
    timeoutMs: 0,
  });
  const showOnOneLine = (text: string) => process.stderr.isTTY && process.stderr.write(`\r\x1b[K${text}`);
  try {
    return await followBacktest(response, ({ fraction }) =>
      showOnOneLine(`Back-testing: ${Math.floor(fraction * 100)}%`),
    );
  } finally {
    showOnOneLine('');
  }
}

const SHOWN = 10;

export function printBacktest({ judged, changed, skipped, version, counts, changes }: Backtest): void {
  print(`Against version ${version}: ${judged} judged, ${changed} changed, ${skipped} skipped.`);
  for (const type of CHANGE_TYPES.filter((candidate) => counts[candidate] > 0)) {
    print(paint(type === 'risky_allowed' ? 'red' : 'bold', `${CHANGE_HEADINGS[type]}: ${counts[type]}`));
    const shown = changes.filter((change) => change.type === type).slice(0, SHOWN);
    printTable(
      shown.map(({ request_id, before, after, text }) => [
        request_id,
        `${before.decision} -> ${after.decision}`,
        text,
      ]),
      '  ',
    );
  }
}
