import { createHttp, type DoorwardError, type Http, isAwayOrBusy } from '@/lib/client/sdk/http';
import { retrying, sleep } from '@/lib/core/retry';
import type { GateRequest } from '@/lib/wire/request';
import { parseCommand, wholeNumber } from '../args';
import { connectionFlags, connectionFrom } from '../connection';
import { oneLine, paint, print, printJson, warn } from '../terminal';
import { actionLine, DECISION_COLOURS, listRequests } from './requests';

const INDENT = ' '.repeat(10);
const REMEMBERED = 5_000;
const CATCH_UP = 200;
/** A key that sees only its own requests gets no stream, so for that key this is the rate of polling. */
const RETRY_MS = 1_000;

function readOptions(args: string[]) {
  const lines = { type: 'string', short: 'n', default: '20' } as const;
  const { values } = parseCommand(args, { ...connectionFlags, lines, json: { type: 'boolean' } });
  const count = wholeNumber('-n', values.lines);
  return { http: createHttp(connectionFrom(values)), count, json: values.json };
}

async function latest(http: Http, count: number): Promise<GateRequest[]> {
  const requests: GateRequest[] = [];
  if (count > 0)
    for await (const request of listRequests(http, {}, count)) if (requests.push(request) === count) break;
  return requests.reverse();
}

function printHeading(request: GateRequest): void {
  const { decision, enforced, mode, origin, findings, agent } = request;
  const rule = findings.find((finding) => finding.decision === decision && decision !== 'ALLOW')?.rule_id;
  const notes = [rule, enforced ? undefined : mode, origin === 'live' ? undefined : origin].filter(Boolean);
  print(
    paint('dim', `${new Date(request.created_at).toTimeString().slice(0, 8)}  `),
    paint(DECISION_COLOURS[decision], decision.padEnd(14)),
    `  ${oneLine(agent.name)}  ${actionLine(request)}`,
    paint('dim', notes.length > 0 ? `  [${oneLine(notes.join(', '))}]` : ''),
  );
}

/** What has become of a request since its verdict, a line for each step. */
function steps({ status, votes, outcome, edited, url, handed_to_terminal }: GateRequest): string[] {
  const lines = votes.map(({ verdict, name, reason }) => {
    const did = verdict === 'deny' ? 'denied' : edited ? 'edited and approved' : 'approved';
    return `${did} by ${name}${reason ? `: ${reason}` : ''}`;
  });
  if (status === 'held') lines.push(`waiting for a person: ${url}`);
  if (status === 'expired' || status === 'withdrawn')
    lines.push(handed_to_terminal ? 'left to the terminal' : status);
  if (outcome?.ran === false) lines.push('did not run');
  else if (outcome?.exit_code !== undefined) lines.push(`executed exit=${outcome.exit_code}`);
  else if (outcome) lines.push(outcome.ok ? 'executed' : 'executed, and failed');
  return lines;
}

/** Prints what is new about each request that it is shown. */
function createPrinter(json: boolean | undefined) {
  const printed = new Map<string, string[]>();
  let lastId: string | undefined;
  return (request: GateRequest, { quietly = false } = {}) => {
    const before = printed.get(request.id);
    const now = steps(request);
    const news = now.filter((line) => !before?.includes(line));
    printed.set(request.id, [...(before ?? []), ...news]);
    if (printed.size > REMEMBERED) printed.delete(printed.keys().next().value as string);
    if (quietly || (before && news.length === 0)) return;
    if (json) return printJson(request);
    // Under another request's line, an arrow would seem to belong to that one.
    if (lastId !== request.id) printHeading(request);
    lastId = request.id;
    for (const line of news) print(INDENT, paint('dim', `↳ ${oneLine(line)}`));
  };
}

export async function tail(args: string[]): Promise<number> {
  const { http, count, json } = readOptions(args);
  const show = createPrinter(json);
  const requests = await latest(http, count);
  for (const request of requests) show(request);
  if (requests.length === 0 && count > 0 && !json) print('No decisions yet.');
  return 0;
}

/** Calls `changed` with the id of each request that the server reports, until the stream ends. */
async function followEvents(http: Http, changed: (id: string) => Promise<void>): Promise<void> {
  const { body } = await http.send('GET', '/v1/events', { timeoutMs: 0 });
  let open = '';
  for await (const text of body?.pipeThrough(new TextDecoderStream()) ?? []) {
    const lines = (open + text).split('\n');
    open = lines.pop() ?? '';
    const ids = lines.flatMap((line) => /^data:.*"id":"([\w-]+)"/.exec(line)?.[1] ?? []);
    for (const id of new Set(ids)) await changed(id);
  }
}

export async function watch(args: string[]): Promise<number> {
  const { http, count, json } = readOptions(args);
  const show = createPrinter(json);
  const known = await latest(http, Math.max(count, CATCH_UP));
  for (const [index, request] of known.entries()) show(request, { quietly: index < known.length - count });
  warn(paint('dim', `Watching ${http.url}. Ctrl-C ends it.`));

  const showChanged = async (id: string) => show(await http.json<GateRequest>('GET', `/v1/requests/${id}`));
  const follow = async () => {
    const stream = followEvents(http, showChanged).catch(() => undefined);
    // This covers what happened while there was no stream.
    for (const request of await latest(http, CATCH_UP)) show(request);
    await stream;
  };
  const onFirstFailure = (error: DoorwardError) => warn(paint('yellow', error.message), ' Trying again.');
  for (; ; await sleep(RETRY_MS)) await retrying(follow, { on: isAwayOrBusy, onFirstFailure });
}
