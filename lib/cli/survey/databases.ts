import { join } from 'node:path';
import { FILE_DATABASE_CLIENTS, SQL_CLIENTS } from '@/lib/judges/tool-call/commands/databases';
import { hasHole } from '@/lib/shell/holes';
import { listed, Options } from '@/lib/shell/options';
import type { Command } from '@/lib/shell/types';
import { frameworkSettings, testSettings, withoutComments } from './frameworks';
import { type Machine, textOf } from './machine';
import { gravest, hostIn, isLoopback, type Place, placeNamed } from './reach';
import type { Around, Value, Variables } from './variables';

const ADDRESS =
  /\b(?:jdbc:)?(?:postgres(?:ql)?|mysql|mariadb|mongodb|rediss?|mssql|sqlserver|libsql|cockroachdb|clickhouse)(?:\+\w+)?:\/\/[^\s'"`]*/g;
const HOST =
  /\bhost["']?\s?[:=]\s?["']([\w.-]+)["']|^ +host: ((?!(?:process|this|config|env)\.)[\w-]+\.[\w.-]+)$/gim;
const USUAL_VARIABLES =
  'DATABASE_URL DB_URL DATABASE_URI POSTGRES_URL MONGODB_URI MONGO_URL MONGO_URI SQLALCHEMY_DATABASE_URI DB_HOST DATABASE_HOST PGHOST POSTGRES_HOST MYSQL_HOST';
const NAMED_VARIABLE =
  /\b(?=\w*(?:DATABASE|DB|PG|POSTGRES|MYSQL|MONGO|REDIS|SUPABASE|DIRECT|CONNECTION))[A-Z][A-Z\d_]{0,60}?(?:URL|URI|DSN|HOST|STRING)(?:_[A-Z]+)?\b/g;
/** What a compose file usually calls the database's container. */
const SERVICES = 'db database postgres postgresql pg mysql mariadb mongo mongodb redis';
/** The settings files in which a tool names its database. */
const SETTINGS: Record<string, string[]> = {
  prisma: ['prisma/schema.prisma', 'schema.prisma', 'prisma.config.ts'],
  'drizzle-kit': ['drizzle.config.ts', 'drizzle.config.js'],
  alembic: ['alembic.ini'],
};
/** Clients that go to this machine unless told otherwise, and the variables that tell them. */
const CLIENTS: [programs: string, variables: string[]][] = [
  ['psql pgcli dropdb pg_restore', ['PGHOST', 'PGHOSTADDR', 'PGSERVICE']],
  ['mysql mariadb mycli mysqladmin', ['MYSQL_HOST']],
  ['mongo mongosh mongorestore mongoimport redis-cli valkey-cli keydb-cli', []],
];

function placeAt({ text, source }: Value, aliases: string[] = []): Place {
  const variable = source.split(' ', 1)[0];
  if (/^(?:file|sqlite\w*):|^[./]/.test(text))
    return placeNamed(text.replace(/\?.*/, ''), source, true, [variable]);
  const host = /(?:^|[\s?&])(?:host|hostaddr|service)=([^\s&]+)/.exec(text)?.[1] ?? hostIn(text);
  const isLocal = host === '' || host.startsWith('/') || isLoopback(host) || listed(SERVICES, host);
  const database = /:\/\/(?:.*@)?[^/]*\/([\w-]+)/.exec(text)?.[1] ?? /dbname=(\S+)/.exec(text)?.[1];
  const hasSeveral = /,[\w.-]+(?::\d+)?(?:\/|$)/.test(text.replace(/.*@/, ''));
  return placeNamed(host || 'localhost', source, isLocal && !hasSeveral, [database, variable, ...aliases]);
}

function clientPlace(
  { program, args }: Command,
  variables: Variables,
  names: string[],
  machine: Machine,
): Place | undefined {
  const options = new Options(
    args,
    '-h --host -c --command -e --execute --eval -f --file -U -u --user -d --dbname -D -v -P',
  );
  const words = [...options.operands, ...options.values('-d --dbname -D --uri --url -u')];
  const given = [
    ...options.values('-h --host'),
    ...words.filter(
      (word) => hasHole(word) || /:\/\/|(?:host|hostaddr|service)=|^[\w.-]+(?::\d+)?\/\w+$/.test(word),
    ),
  ];
  const values = given.map((word) => variables.fill(word));
  if (!values.every((value) => value !== undefined)) return undefined;
  const aliases = [...words.filter((word) => /^[\w-]+$/.test(word)), variables.get('PGDATABASE')?.text ?? ''];
  const addresses = values.filter(
    ({ text }, i) => i < options.values('-h --host').length || /[:=/]/.test(text),
  );
  const found = addresses.length > 0 ? addresses : names.flatMap((name) => variables.all(name));
  if (found.length > 0) return gravest(found.map((value) => placeAt(value, aliases)));
  if (args.some((arg) => /^--(?:defaults|login-path)/.test(arg))) return undefined;
  const own = names.includes('MYSQL_HOST')
    ? textOf(join(machine.inspection.places.home, '.my.cnf'))
    : undefined;
  const host = /^\s*host\s*=\s*"?([^\s"]+)/m.exec(own ?? '')?.[1];
  return placeAt(
    host ? { text: host, source: '~/.my.cnf' } : { text: 'localhost', source: `${program}'s default` },
    aliases,
  );
}

const addressesIn = (text: string): string[] =>
  (text.match(ADDRESS) ?? []).filter((address) => !/[{$%]/.test(hostIn(address)));

/** Where SQLite is named too, a condition chooses between them. */
const hostsIn = (text: string): string[] =>
  /sqlite/i.test(text) ? [] : [...text.matchAll(HOST)].map(([, quoted, bare = '']) => quoted ?? bare);

const valuesNamedIn = (text: string, variables: Variables): Value[] =>
  [...new Set(text.match(NAMED_VARIABLE))].flatMap((name) => variables.all(name));

/** The database that a command would use. */
export function databaseOf(
  machine: Machine,
  command: Command,
  variables: Variables,
  around: Around,
): Place | undefined {
  const { code = '' } = around;
  const { program, args, cwd } = command;
  if (listed(FILE_DATABASE_CLIENTS, program)) {
    const file = variables.fill(new Options(args).operands[0] ?? ':memory:');
    return file && placeNamed(file.text, file.source, !/^\w{2,}:/.test(file.text));
  }
  const [, names] = CLIENTS.find(([programs]) => listed(programs, program)) ?? [];
  if (names) return clientPlace(command, variables, names, machine);

  const given = args.flatMap((arg) => {
    const value = variables.fill(arg);
    return [...(value?.text.matchAll(ADDRESS) ?? [])].map(([text]) => ({
      text,
      source: value?.source ?? '',
    }));
  });
  if (given.length > 0) return gravest(given.map((value) => placeAt(value)));
  // A client of another kind has settings of its own, which are not read.
  if (listed(SQL_CLIENTS, program)) return undefined;

  const tool = [program, ...args.slice(0, 2)].find((word) => Object.hasOwn(SETTINGS, word)) ?? '';
  const settings = (SETTINGS[tool] ?? []).map((file) => textOf(join(cwd, file)) ?? '');
  const text = withoutComments([code, ...settings, ...testSettings(cwd, around)].join('\n'));
  const namesDriver = /\b(?:pg|psycopg2?|mysql2?|pymysql|knex|sequelize)\b/.test(text);
  const literal = [...addressesIn(text), ...(namesDriver ? hostsIn(text) : [])];
  const found = [
    ...valuesNamedIn(text, variables),
    ...literal.map((address) => ({ text: address, source: code ? 'the script' : `${tool}'s settings` })),
  ];
  if (found.length > 0) return gravest(found.map((value) => placeAt(value)));
  if (/sqlite|:memory:|pglite|pg-mem|duckdb|testcontainers|memory-server/i.test(text))
    return placeNamed('a file', 'the script', true);
  const usual = USUAL_VARIABLES.split(' ').map((name) => variables.all(name));
  const aliases = ['DB_NAME', 'DB_DATABASE'].map((name) => variables.get(name)?.text ?? '');
  const own = frameworkSettings(command, variables, around).flatMap(({ file, text }) => [
    ...valuesNamedIn(text, variables),
    ...[...addressesIn(text), ...hostsIn(text)].map((address) => ({ text: address, source: file })),
  ]);
  const values = [...(usual.find((each) => each.length > 0) ?? []), ...own];
  return gravest(values.map((value) => placeAt(value, aliases)));
}
