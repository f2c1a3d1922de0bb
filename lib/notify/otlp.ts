import { VERSION } from '@/lib/runtime/settings';
import { type Attempt, post } from './post';

const INFO = { severityNumber: 9, severityText: 'INFO' };
const WARN = { severityNumber: 13, severityText: 'WARN' };

export interface LoggedEntry {
  seq: number;
  time: Date;
  event: string;
  actor_id: string;
  request_id: string | null;
  hash: string;
  /** As the export has it, so that the receiver's copy can be checked against the chain. */
  line: string;
  traceparent?: string | null;
}

const attributesOf = (values: Record<string, string | number | null>) =>
  Object.entries(values).flatMap(([key, value]) => {
    if (value === null) return [];
    return { key, value: typeof value === 'number' ? { intValue: String(value) } : { stringValue: value } };
  });

function recordOf({ seq, time, event, actor_id, request_id, hash, line, traceparent }: LoggedEntry) {
  const [, traceId, spanId, flags] = traceparent?.split('-') ?? [];
  return {
    timeUnixNano: `${time.getTime()}000000`,
    observedTimeUnixNano: `${Date.now()}000000`,
    ...(/\.(refused|blocked|denied)$/.test(event) ? WARN : INFO),
    eventName: `doorward.${event}`,
    body: { stringValue: line.trimEnd() },
    attributes: attributesOf({
      'log.record.uid': hash,
      'doorward.seq': seq,
      'doorward.event': event,
      'doorward.actor_id': actor_id,
      'doorward.request_id': request_id,
    }),
    ...(flags && { traceId, spanId, flags: Number.parseInt(flags, 16) }),
  };
}

export function logsUrl(endpoint: URL): string {
  const url = new URL(endpoint);
  url.pathname = url.pathname.replace(/(\/v1\/logs)?\/?$/, '/v1/logs');
  return url.href;
}

export interface Receiver {
  url: string;
  headers: Record<string, string>;
}

/** One OTLP/HTTP call, in JSON. OpenTelemetry's own exporters drop what they cannot send, which a ledger may not. */
export function sendLogs(
  { url, headers }: Receiver,
  tenantId: string,
  entries: LoggedEntry[],
): Promise<Attempt> {
  const resource = { 'service.name': 'doorward', 'service.version': VERSION, 'doorward.tenant_id': tenantId };
  const scopeLogs = [{ scope: { name: 'doorward.ledger' }, logRecords: entries.map(recordOf) }];
  const resourceLogs = [{ resource: { attributes: attributesOf(resource) }, scopeLogs }];
  return post(url, { ...headers, 'content-type': 'application/json' }, JSON.stringify({ resourceLogs }));
}
