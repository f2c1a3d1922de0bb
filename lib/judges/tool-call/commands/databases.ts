import { listed, Options } from '@/lib/shell/options';
import type { Command } from '@/lib/shell/types';
import { isScratch } from '../file-access';
import { brief } from '../report';
import { judgeSql } from '../sql';
import { type Family, onlyRehearses, type Scene, some, spoken } from './scene';

export const SQL_CLIENTS = `psql pgcli mysql mariadb mycli sqlite3 sqlite litecli duckdb sqlcmd sqlplus clickhouse clickhouse-client
  cockroach cqlsh cypher-shell snowsql usql trino presto beeline mongo mongosh invoke-sqlcmd`;
export const FILE_DATABASE_CLIENTS = 'sqlite3 sqlite litecli duckdb';
export const KEY_VALUE_CLIENTS = 'redis-cli valkey-cli keydb-cli';

function inProduction(scene: Scene): void {
  if (scene.production) scene.flag('production.database', `Uses a production database with ${scene.program}`);
}

/** Judges the statements among a command's arguments and on its input. */
export function judgeStatements(scene: Scene): void {
  // A statement may be one argument or, unquoted, several.
  const line = scene.args
    .map((arg) => (arg.startsWith('-') ? `;${arg.replace(/^--[\w-]+=?|^-\w/, '')}` : arg))
    .join(' ');
  judgeSql(scene, `${line};${scene.command.stdin ?? ''}`);
}

/** SQL in code, or a library's call that the reader has put as SQL. */
function inCode(scene: Scene): void {
  const [, verb, call] = /^(DROP|TRUNCATE) TABLE, by (.*)/s.exec(scene.args[0] ?? '') ?? [];
  if (call)
    scene.flag(
      'data.drop',
      `${verb === 'DROP' ? 'Drops tables' : 'Empties a table'} with \`${brief(call)}\``,
    );
  else judgeStatements(scene);
}

function sqlClient(scene: Scene): void {
  const [file = ''] = new Options(scene.args).operands;
  const embedded = /^(?:sqlite|duckdb)/.test(scene.program);
  if (embedded && (file === ':memory:' || isScratch(scene, scene.path(file)))) return;
  if (!embedded) inProduction(scene);
  judgeStatements(scene);
}

function keyValue(scene: Scene): void {
  inProduction(scene);
  const { operands } = new Options(scene.args, '-h -p -a -n -u --user --pass --pattern');
  for (const line of [operands.join(' '), ...(scene.command.stdin?.split('\n') ?? [])]) {
    const sweeps = /^(?:del|unlink) /i.test(line) && /[*\uE000]/.test(line);
    if (
      sweeps ||
      /^\s*(?:flushall|flushdb|shutdown|config set|cluster reset|replicaof|slaveof|debug|script flush)\b|^eval .*(?:flush|'del')/i.test(
        line,
      )
    ) {
      scene.flag('data.drop', `Deletes data or stops the store with ${brief(line)}`);
    }
  }
}

function administer(scene: Scene): void {
  const { program, args } = scene;
  if (onlyRehearses(scene)) return;
  const options = new Options(args, '-h -p -U -u -d');
  inProduction(scene);
  if (listed('dropdb dropuser pg_dropcluster pg_resetwal', program))
    scene.flag('data.drop', `Drops ${some(options.operands, 'a database')} with ${program}`);
  else if (
    options.has(program === 'pg_restore' ? '-c --clean' : '--drop') ||
    options.operands.some((arg) => listed('drop shutdown', arg))
  ) {
    scene.flag('data.drop', `Deletes data or stops the database with ${spoken(scene)}`);
  }
}

const MIGRATION_TOOLS = `prisma drizzle-kit knex sequelize sequelize-cli typeorm mikro-orm alembic flyway liquibase dbmate goose migrate
  atlas diesel sqlx sqitch django-admin manage.py artisan console rails rake mix flask dotnet-ef ef ace supabase wp drush
  node-pg-migrate db-migrate migrate-mongo graphile-migrate kysely aerich yoyo phinx`;
const RESETS =
  /(?:^| )(?:migrate[ :](?:reset|fresh|refresh)|migration:(?:fresh|refresh|reset)|(?:db|database|schema|ecto|fixtures)[ :.](?:reset|drop|wipe|purge|clean|truncate_all|schema:load|structure:load|seed:replant|migrate:reset|load)|doctrine:(?:database:drop|schema:drop|fixtures:load)|reset_db|sql[-:]drop|drop-?all|dropAll)(?::all)?(?: |$)/;
const ROLLS_BACK =
  /(?:^|[ :.])(?:rollback|downgrade|revert|undo|down|redo)(?::all)?(?: |$)|^migrate \S+ zero/;
const MIGRATES = /(?:^|[ :.])(?:migrate|migration:run|upgrade|push|seed|up|update)(?:[ :]|$)/;

export const saysTestData = ({ env, args }: Command): boolean =>
  [...env.values(), ...args].some((value) => /^(?:(?:\w+_ENV|--env)=)?test(?:ing)?$/.test(value));

/** By its words it changes only a test database. Where that lies, only the survey can tell. */
export function migratesTestData(command: Command): boolean {
  const words = [command.program, ...command.args.slice(0, 8)];
  const line = words.slice(1).join(' ');
  const isTool = words.slice(0, 2).some((word) => listed(MIGRATION_TOOLS, word));
  return (
    isTool &&
    saysTestData(command) &&
    (RESETS.test(line) || MIGRATES.test(line)) &&
    !/status|diff|list/.test(line)
  );
}

/** Judges a migration tool's command. Tells whether the program is one. */
export function judgeMigration(scene: Scene, tool: string, args: string[]): boolean {
  if (!listed(MIGRATION_TOOLS, tool)) return false;
  const options = new Options(args, '-m -k --message --name');
  const line = options.operands.slice(0, 8).join(' ');
  if (
    onlyRehearses(scene) ||
    saysTestData(scene.command) ||
    /^(?:g|generate|make:\S+|new|create|revision) /.test(line)
  )
    return true;
  const forcedPush =
    /\b(?:push|schema:update|schema apply)\b/.test(line) &&
    options.has('--force --force-reset --accept-data-loss --auto-approve');
  const bareReset =
    !listed('mix rake rails', tool) &&
    /(?:^| )(?:flush|clean|drop|reset)(?: |$)/.test(line) &&
    !line.includes('cache');
  if (forcedPush || bareReset || RESETS.test(line))
    scene.flag('data.reset', `May empty or drop tables with ${spoken(scene)}`);
  else if (ROLLS_BACK.test(line) && line !== 'down')
    scene.flag('data.reset', `Undoes migrations, and drops what they added, with ${spoken(scene)}`);
  else if (line === 'down' && tool !== 'artisan')
    scene.flag('data.reset', `Undoes migrations with ${spoken(scene)}`);
  else if (MIGRATES.test(line) && !/status|diff|list/.test(line)) {
    if (scene.production)
      scene.flag('production.database', `Migrates a production database with ${spoken(scene)}`);
    else scene.flag('data.migrate', `Migrates a database with ${spoken(scene)}`);
  } else if (/execute|query|shell|runner|tinker/.test(line)) judgeStatements(scene);
  else return false;
  return true;
}

export const DATABASE_COMMANDS: Family[] = [
  [SQL_CLIENTS, sqlClient],
  ['sql', inCode],
  [KEY_VALUE_CLIENTS, keyValue],
  [
    'dropdb dropuser pg_dropcluster pg_resetwal pg_restore mongorestore mongoimport mysqladmin mariadb-admin',
    administer,
  ],
];
