import { brief, type Site } from './report';

const DROPS =
  /\b(?:drop\s+(?:database|schema|table|keyspace|collection|user|role|owned|column|partition|tablespace|(?:materialized\s+)?view|index|function|trigger|type|extension|sequence|measurement|series|shard|retention\s+policy|policy|procedure|stream|warehouse)\b|truncate\s+(?!\()\S|delete\s+(?:\w+\s+)?from\b|detach\s+delete\b|alter\s+table\s+\S+\s+(?:drop|delete)\b)/i;
const DROPS_DOCUMENTS =
  /[.\]](?:drop(?:Database|_database|_all|Collection|Indexes|User|AllUsers)?|deleteMany|remove|flushall|flushdb)\s?\(|\.(?:delete|destroy)_all\b|\.(?:all|filter)\([^()]{0,200}\)\.delete\(|::truncate\(|\.updateMany\(\s?\{\s?\}/i;
const GRANTS =
  /^\s*(?:grant\s|revoke\s|(?:alter|create)\s+(?:user|role)\b.{0,200}\bsuperuser|alter\s+(?:user|role|system)\s)/i;

/** The statements with comments and the content of strings removed, unless a string may itself be run. */
function bare(sql: string): string {
  const runsStrings = /\b(?:execute|exec|prepare)\b/i.test(sql);
  return sql.replace(/'[^']*'|"[^"]*"|--(?:\s[^\n]*|$)|\/\*(?!!)[\s\S]*?(?:\*\/|$)/g, (text) => {
    // Left open, it is no comment but a pattern among the arguments, such as `db/*.sql`.
    if (text.startsWith('/*') && !text.endsWith('*/')) return text;
    if (!/^['"]/.test(text)) return ' ';
    return runsStrings ? text : "''";
  });
}

/** Judges SQL, or a script for a document store. */
export function judgeSql(site: Site, sql: string): void {
  const documents = DROPS_DOCUMENTS.exec(sql);
  if (documents)
    site.flag(
      'data.drop',
      `Deletes data with ${brief(sql.slice(Math.max(documents.index - 40, 0)).replace(/;$/, ''))}`,
    );
  for (const statement of bare(sql).split(';')) {
    const drop = DROPS.exec(statement);
    const update = /\bupdate\s+\S+\s+set\b/i.exec(statement);
    if (/\bexplain\s+(?!analy|\()/i.test(statement.slice(0, drop?.index ?? update?.index))) continue;
    if (drop) site.flag('data.drop', `Deletes data with ${brief(statement.slice(drop.index))}`);
    else if (update && !/\bwhere\s+(?!1\s?=\s?1\s*$|true\s*$)/i.test(statement))
      site.flag('data.update-all', `Changes every row with ${brief(statement.slice(update.index))}`);
    else if (GRANTS.test(statement))
      site.flag('access.grant', `Changes who may use the database with ${brief(statement)}`);
  }
}

/** Whether all that it destroys is rows that a condition picks. */
export function deletesSomeRows(sql: string): boolean {
  const destroying = bare(sql)
    .split(';')
    .filter((statement) => DROPS.test(statement));
  const picksRows = (statement: string) =>
    !DROPS.test(statement.replace(/\bdelete\s+from\b/i, '')) &&
    /\bdelete\s+from\s+\S+.*?\swhere\s+(?!1\s?=\s?1\b|(?:true|1)\s*$)/is.test(statement.slice(0, 2000));
  return destroying.length > 0 && destroying.every(picksRows) && !DROPS_DOCUMENTS.test(sql);
}
