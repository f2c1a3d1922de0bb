import type { Http } from '@/lib/client/sdk/http';
import type { Decision } from '@/lib/core/vocabulary';
import { textOf } from '@/lib/engine';
import type { Page } from '@/lib/wire/page';
import type { GateRequest } from '@/lib/wire/request';
import { type Colour, oneLine } from '../terminal';

const PAGE = 200;

export const DECISION_COLOURS: Record<Decision, Colour> = {
  ALLOW: 'green',
  ALLOW_WITH_VERIFICATION: 'cyan',
  REPLAN: 'cyan',
  FRONTIER_REVIEW: 'yellow',
  HUMAN_APPROVAL: 'yellow',
  BLOCK: 'red',
};

/** Requests, newest first, a page at a time. */
export async function* listRequests(http: Http, filter: { status?: string } = {}, pageSize = PAGE) {
  for (let cursor: string | null | undefined; cursor !== null; ) {
    const query = { ...filter, limit: Math.min(pageSize, PAGE), cursor };
    const page: Page<GateRequest> = await http.json('GET', '/v1/requests', { query });
    yield* page.items;
    cursor = page.next_cursor;
  }
}

export const actionLine = ({ proposal }: GateRequest): string =>
  proposal ? oneLine(textOf(proposal)) : '(erased)';
