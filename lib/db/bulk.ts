import { getTableColumns, type SQL, sql } from 'drizzle-orm';
import type { PgTable } from 'drizzle-orm/pg-core';

type Row = Record<string, unknown>;

/** Escaping a text of this length as JSON, and parsing it again, costs more than a parameter of its own. */
const isLong = (value: unknown) => typeof value === 'string' && value.length > 256_000;
const hasLongText = (row: Row) => Object.values(row).some(isLong);

const recordsOf = (table: PgTable, rows: Row[]): SQL =>
  sql`json_populate_recordset(null::${table}, ${JSON.stringify(rows)}::text::json)`;

function insertApart(table: PgTable, row: Row): SQL {
  const names = Object.values(getTableColumns(table)).map(({ name }) => name);
  const short = Object.fromEntries(Object.entries(row).filter(([, value]) => !isLong(value)));
  const values = names.map((name) =>
    name in row && !(name in short) ? sql`${row[name]}::text` : sql.identifier(name),
  );
  return sql`insert into ${table} (${sql.join(names.map(sql.identifier), sql`, `)})
    select ${sql.join(values, sql`, `)} from ${recordsOf(table, [short])}`;
}

/**
 * Many-row inserts whose rows travel as one JSON parameter, which costs a fraction of one parameter a value.
 * Column defaults do not apply: what a row leaves out is null.
 */
export function bulkInserts(table: PgTable, rows: Row[]): SQL[] {
  const encoded = Object.values(getTableColumns(table)).filter((column) => column.dataType === 'custom');
  const values = rows.map((row) => {
    const value = { ...row };
    for (const column of encoded) {
      if (row[column.name] != null) value[column.name] = column.mapToDriverValue(row[column.name]);
    }
    return value;
  });
  const ordinary = values.filter((row) => !hasLongText(row));
  return [
    sql`insert into ${table} select * from ${recordsOf(table, ordinary)}`,
    ...values.filter(hasLongText).map((row) => insertApart(table, row)),
  ];
}
