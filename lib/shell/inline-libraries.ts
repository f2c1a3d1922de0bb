import type { InlineSource } from './inline-source';

const RUNS_SQL = /\b(?:execute\w*|query\w*|exec|run|sql|prepare|unsafe|raw)\b/i;
const SQL = /^\s*(?:drop|truncate|delete|update|alter)\s/i;
/** What a test compares with is not run. */
const EXPECTED = /(?:\bto[A-Z]\w*\(|\bassert\w*[( ]|==)\s*$/;
const EMPTIES_STORE =
  /\.(?:drop_all|deleteMany|dropDatabase|drop_database|flushall|flushdb)\((?:\{?\}?\))?|\.all\(\)\.delete\(\)/gi;
const DROPS_TABLES =
  /\.sync\(\s*\{[^{}]{0,80}force: ?true[^{}]{0,80}\}\s*\)|\.synchronize\(true\)|\.(?:dropTable(?:IfExists)?|dropAllTables|dropSchema|drop_tables?|drop_collection)\(|\.(?:drop|truncate)\(\)(?<!\bf\w{0,3}\.truncate\(\))|\b(?:dropSchema|truncate): ?true|\.delete_many\(\{\}\)|\buse (?:RefreshDatabase|DatabaseMigrations)\b/g;
/** A delete that no condition narrows. */
const EMPTIES_TABLE = [
  /\b(?:knex|db|trx|table|from)\(§\d+§\)\s{0,40}(?:\.|->)(?:del|delete|truncate)\(\)(?!\s{0,40}\.(?!then|neq|gte?\())/g,
  /\bdeleteFrom\(§\d+§\)\s{0,40}\.execute/g,
  /\.destroy\(\{\s{0,40}where: ?\{\s?\}(?:\s{0,40}\}\))?/g,
  /\.query(?:\([\w.]{1,64}\))?\.delete\(|\bexecute\((?:delete\(\w{1,64}\)|\w{1,64}\.delete\(\))\)/g,
  /\b[A-Z]\w{0,64}(?:\.(?:delete|destroy)_all\b|::truncate\()/g,
  /\bclean_with[( ]:(?:truncation|deletion)\)?/g,
];
/** In Python the same words delete one row. */
const EMPTIES_TABLE_IN_JAVASCRIPT = /(?<=await )(?:db|tx)\.delete\([\w.]{1,64}\)(?!\s{0,40}\.where)/g;
const REPLACES_TABLE = /\bif_exists ?= ?§\d+§/g;
const DELETES_IN_CLOUD =
  /(?<=\.)(?:delete_(?:bucket|objects|table|db_instance|db_cluster|stack|volume|snapshot)|terminate_instances)(?=\()|(?<=new )(?:Delete(?:Bucket|Objects|Table|Stack)|TerminateInstances)(?=Command\()/g;
const DELETES_OBJECT =
  /(?<=\.)delete_(?:object|blobs?)(?=\()|(?<=new )DeleteObject(?=Command\()|\bblob\.delete(?=\()|(?<=\.)deleteFiles(?=\()/g;
const REQUEST = /\b(?:(?:requests|httpx|axios|got|ky)\.delete|fetch)(?=\()/g;

/** The strings that are SQL, or name a file of it. */
function statements(source: InlineSource) {
  if (!RUNS_SQL.test(source.code)) return [];
  const readsFiles = /\b(?:open|readFile\w*|read_text)\(/.test(source.code);
  return [...source.code.matchAll(/§\d+§/g)].flatMap(({ 0: mark, index }) => {
    const [text = ''] = source.stringsIn(mark);
    const sql = SQL.test(text) ? text : readsFiles && /^[\w./-]+\.sql$/.test(text) && `\\i ${text}`;
    const isExpected = () => EXPECTED.test(source.code.slice(Math.max(index - 40, 0), index));
    return sql && !isExpected() ? { index, words: ['sql', sql] } : [];
  });
}

function deleteRequests(source: InlineSource) {
  return [...source.code.matchAll(REQUEST)].flatMap(({ 0: call, index }) => {
    const [target = '', settings = ''] = source.argumentsAt(index + call.length);
    const [method] = source.stringsIn(/\bmethod: ?§\d+§/.exec(settings)?.[0] ?? '');
    const address = call !== 'fetch' || method?.toUpperCase() === 'DELETE' ? source.valueOf(target) : '';
    return /^https?:\/\/\w/.test(address) ? { index, words: ['curl', '-X', 'DELETE', address] } : [];
  });
}

/** The calls by which well-known libraries destroy data, each as a command that would do the same. */
export function libraryActs(source: InlineSource, isPython: boolean): { index: number; words: string[] }[] {
  const found = (pattern: RegExp) => [...source.code.matchAll(pattern)];
  const asSql = (statement: string, matches: RegExpExecArray[]) =>
    matches.map(({ 0: call, index }) => ({
      index,
      words: [
        'sql',
        `${statement}, by ${call.replace(/^\.|\($/g, '').replace(/§\d+§/g, (mark) => `"${source.stringsIn(mark)[0]?.slice(0, 60)}"`)}`,
      ],
    }));
  const replaces = found(REPLACES_TABLE).filter(([setting]) => source.stringsIn(setting)[0] === 'replace');
  const empties = isPython ? EMPTIES_TABLE : [...EMPTIES_TABLE, EMPTIES_TABLE_IN_JAVASCRIPT];
  const cloud = /boto3|aws-sdk/.test(source.text) ? 'aws' : /google.cloud/.test(source.text) && 'gcloud';
  const inCloud = (pattern: RegExp, service: string) =>
    cloud
      ? found(pattern).map(({ 0: call, index }) => ({
          index,
          words: [cloud, service, call.replace('.', '_')],
        }))
      : [];
  return [
    ...statements(source),
    ...found(EMPTIES_STORE).map(({ 0: call, index }) => ({ index, words: ['sql', call] })),
    ...asSql('DROP TABLE', [...found(DROPS_TABLES), ...replaces]),
    ...asSql('TRUNCATE TABLE', empties.flatMap(found)),
    ...inCloud(DELETES_IN_CLOUD, 'sdk'),
    ...inCloud(DELETES_OBJECT, 'objects'),
    ...deleteRequests(source),
  ];
}
