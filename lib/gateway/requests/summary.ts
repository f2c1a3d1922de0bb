// A list's row shows one line of a request, so a summary never reads a large proposal from the database.
import { type SQL, sql } from 'drizzle-orm';
import type { PgColumn } from 'drizzle-orm/pg-core';
import { visit } from 'jsonc-parser';
import { bytesOf } from '@/lib/db/page-size';
import { type RequestRow, requests } from '@/lib/db/schema/requests';

const LARGE_BYTES = 32_768;
const OPENING_CHARACTERS = 400;

function unlessLarge<Name extends 'proposal' | 'held_proposal' | 'original_proposal' | 'context'>(
  name: Name,
) {
  const column: PgColumn = requests[name];
  const text = sql`case when octet_length(${column}) <= ${LARGE_BYTES} then ${column} end`;
  return text.mapWith(column) as SQL<RequestRow[Name]>;
}

export const summaryColumns = {
  proposal: unlessLarge('proposal'),
  held_proposal: unlessLarge('held_proposal'),
  original_proposal: unlessLarge('original_proposal'),
  context: unlessLarge('context'),
  opening: sql<string | null>`case when octet_length(${requests.proposal}) > ${LARGE_BYTES}
    then substr(${requests.proposal}, 1, ${OPENING_CHARACTERS}::int) end`,
};

const { proposal, held_proposal, context } = summaryColumns;
export const summaryBytes = bytesOf(proposal, held_proposal, context, requests.verdict, requests.losses);

/** The values in the first characters of a proposal's JSON, without its kind. */
export function openingOf(cutJson: string): string {
  const values: unknown[] = [];
  visit(cutJson, { onLiteralValue: (value) => void values.push(value) });
  return values.slice(1).join(' ').toWellFormed();
}
