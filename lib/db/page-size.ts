// One row can be megabytes, so whatever reads many of them is bounded by size as well as by count.
import { type SQL, type SQLWrapper, sql } from 'drizzle-orm';

export const PAGE_BYTES = 4 * 1024 * 1024;

/** Postgres knows a text's length without reading it. */
export const bytesOf = (...texts: SQLWrapper[]): SQL<number> =>
  sql`(${sql.join(
    texts.map((text) => sql`coalesce(octet_length(${text}), 0)`),
    sql` + `,
  )})`;

/**
 * How many of the first rows make a page: at most `limit`, and at least one however large. Ask for `limit + 1`
 * sizes, and `hasMore` says whether the list goes on.
 */
export function pageSize(sizes: { bytes: number }[], limit: number) {
  let [count, total] = [0, 0];
  for (const { bytes } of sizes.slice(0, limit)) {
    total += bytes;
    if (count > 0 && total > PAGE_BYTES) break;
    count += 1;
  }
  return { count, hasMore: count < sizes.length };
}

/** The sizes of a list's rows, and then as many of the rows themselves as make a page. */
export async function boundedPage<Row extends { seq: number }>(
  limit: number,
  readSizes: (most: number) => Promise<{ bytes: number }[]>,
  readRows: (most: number) => Promise<Row[]>,
) {
  const { count } = pageSize(await readSizes(limit + 1), limit);
  const rows = await readRows(count + 1);
  const last = rows.length > count ? rows[count - 1] : undefined;
  return { rows: rows.slice(0, count), next_cursor: last ? String(last.seq) : null };
}
