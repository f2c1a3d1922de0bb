import { dirname } from 'node:path';
import { knows } from '@/lib/judges/tool-call/commands';
import { newInspection } from '@/lib/judges/tool-call/read';
import type { Act } from '@/lib/judges/tool-call/report';
import { judgeCommands } from '@/lib/judges/tool-call/shell-call';
import { questionsOf } from '@/lib/judges/tool-call/survey/questions';
import { personsShare } from '@/lib/judges/tool-call/survey/sentences';
import { flagsFromSurvey, stops } from '@/lib/judges/tool-call/survey/tighten';
import { maskText } from '@/lib/masking';
import { isDotenvPath } from '@/lib/masking/names';
import { readScriptFile } from '@/lib/shell';
import { hasHole } from '@/lib/shell/holes';
import type { Command, Range } from '@/lib/shell/types';
import { realPath } from '../../checkpoints/disk';
import type { Answers } from '../answers';
import { destinationOf } from '../destinations';
import type { Machine } from '../machine';
import { type Around, loadedBy, readDotenv } from '../variables';
import { gitScripts } from './git-scripts';
import { makeRecipes } from './make';
import { manifestTasks } from './manifest-tasks';
import { isNeverCalled, withImports } from './modules';
import { isEveryday, objections } from './objections';
import type { OpenedScripts } from './opened';
import { packageScripts } from './package-scripts';
import { isCode, lineAt, type Piece, type Ran } from './piece';
import { filesSent, scriptFiles, sqlIncludes } from './script-files';
import { justRecipes, taskfileCommands } from './task-files';
import { runsTests, testPieces } from './test-files';
import { inherited, unsetInDelete } from './unset';

const MOST_LEVELS = 6;
const OWN_FOLDER =
  /\b__dirname\b|\bimport\.meta\.dirname\b|\bPath\(__file__\)(?:\.resolve\(\))?\.parent\b|\bos\.path\.dirname\((?:__file__|os\.path\.abspath\(__file__\))\)/g;

/** How a piece was reached. */
interface Way extends Around {
  level: number;
  /** Undefined until the first script has been named. */
  isRoutine?: boolean;
  exported: ReadonlyMap<string, string>;
  /** The host or container that it is sent to. */
  remote?: string | undefined;
}

const spanOf = (range: Range) => ({ pointer: '', ...range });

/** Follows a call into the scripts that it runs, and keeps the lines that a rule objects to. */
export class Follower {
  readonly ran: Ran[] = [];
  readonly #done = new Set<string>();

  constructor(
    private readonly machine: Machine,
    private readonly answers: Answers,
    private readonly opened: OpenedScripts,
  ) {}

  async follow(acts: Act[], way: Way = { level: 0, loaded: [], exported: new Map() }): Promise<void> {
    for (const [index, act] of acts.entries()) {
      const { shell } = act;
      if (!shell || hasHole(shell.command.cwd)) continue;
      const { command } = shell;
      // In a script the reader has followed `source` already, with its variables.
      if (way.level > 0 && ['source', '.'].includes(command.program)) continue;
      const pieces = await this.#piecesOf(act, shell, way);
      if (pieces.length === 0) continue;
      const loaded = [...way.loaded, ...loadedBy(acts.slice(0, index + 1), this.machine)];
      const exported = new Map(
        [...way.exported, ...command.env].map(([name, value]) => [name, shell.holes.show(value)]),
      );
      for (const [name, value] of command.env) if (hasHole(value)) exported.delete(name);
      for (const piece of pieces) {
        const isRoutine = way.isRoutine ?? (piece.inTests || isEveryday(piece.name));
        const next = {
          level: way.level + 1,
          loaded,
          exported,
          isRoutine,
          remote: command.remote,
          code: way.code,
          inTests: way.inTests || piece.inTests,
        };
        const unknown = [...command.env].flatMap(([name, value]) => (hasHole(value) ? name : []));
        await this.#enter(
          { ...piece, args: piece.args.map((arg) => (hasHole(arg) ? '\uE000\uE001' : arg)) },
          next,
          act,
          unknown,
        );
      }
    }
  }

  async #piecesOf(act: Act, written: NonNullable<Act['shell']>, way: Way): Promise<Piece[]> {
    const { places } = this.machine.inspection;
    // The shell reader leaves `~` to whoever takes a word for a path.
    const withHome = (word: string) => (word.startsWith('~') ? places.resolve(word) : word);
    const { name, args } = written.command;
    const command = {
      ...written.command,
      name: { ...name, text: withHome(name.text) },
      args: args.map(withHome),
    };
    const shell = { ...written, command, places };
    const { open } = this.opened;
    if (command.remote) return filesSent(shell, open);
    if (runsTests(command)) {
      const asSql = { ...act, shell: { ...shell, command: { ...command, program: 'sql', args: [] } } };
      const database = await destinationOf(this.machine, asSql, way);
      return testPieces(command, this.machine, database !== undefined && database.reach !== 'local', open);
    }
    return [
      ...scriptFiles(shell, open, (path) => this.machine.written.has(realPath(path))),
      ...(await gitScripts(command, this.machine, open)),
      ...packageScripts(command, open),
      ...makeRecipes(command, open, this.machine.env),
      ...justRecipes(command, open),
      ...(await taskfileCommands(command, open).catch(() => [])),
      ...(await manifestTasks(command, open).catch(() => [])),
    ];
  }

  async #enter(piece: Piece, way: Way, caller: Act, unknown: string[]): Promise<void> {
    const path = realPath(piece.path);
    const key = JSON.stringify([
      path,
      piece.line,
      piece.text.slice(0, 200),
      piece.args,
      piece.cwd,
      [...way.exported],
      way.loaded,
      way.remote,
      piece.importer,
      piece.program === 'sql' && caller.shell?.command.args,
    ]);
    if (this.#done.has(key)) return;
    this.#done.add(key);
    if (way.level > MOST_LEVELS || this.machine.isLate)
      return this.opened.noteUnread(
        piece,
        this.machine.isLate ? 'time ran out' : 'it lies too many scripts deep',
      );
    if (piece.program === 'sql') {
      for (const included of sqlIncludes(piece, this.opened.open))
        await this.#enter(included, { ...way, level: way.level + 1 }, caller, unknown);
      return this.#judgeSql(piece, way, caller);
    }
    const modules = withImports(piece, this.opened.open);
    const code = isCode(piece) ? [piece.importer, ...modules.map(({ text }) => text)].join('\n') : undefined;
    for (const module of modules) await this.#judgePiece(module, { ...way, code }, unknown);
  }

  async #judgePiece(piece: Piece, way: Way, unknown: string[]): Promise<void> {
    const { call, settings, places } = this.machine.inspection;
    const { program, args, cwd } = piece;
    const path = this.machine.spelled(realPath(piece.path));
    const text =
      program === 'sh' ? piece.text : piece.text.replace(OWN_FOLDER, () => JSON.stringify(dirname(path)));
    let sourced = '';
    let isWhole = true;
    const open = (file: string) => {
      const content = isDotenvPath(file) ? undefined : this.opened.open(file);
      isWhole &&= content !== undefined || isDotenvPath(file);
      sourced += `\n${content ?? ''}`;
      return content;
    };
    const env = program === 'sh' ? inherited(text, this.machine.env, way.exported) : way.exported;
    const reading = readScriptFile(
      { path, text, program, args, env, remote: way.remote },
      {
        cwd: this.machine.spelled(realPath(cwd)),
        home: places.home,
        tmp: places.tmp,
        root: places.workspace,
        knows,
        open,
      },
    );
    const [problem] = reading.problems.filter(({ kind }) => kind !== 'fork_bomb');
    if (problem && (program === 'sh' || problem.kind === 'budget') && !piece.isOneLine && piece.line === 1)
      this.opened.noteUnread(piece, maskText(reading.holes.show(problem.message)));

    const inspection = newInspection(call, settings);
    judgeCommands(inspection, reading, spanOf);
    const lineOf = (act: Act) => piece.line + (piece.isOneLine ? 0 : lineAt(text, act.span.start) - 1);
    const acts = inspection.report.acts.filter(
      (act) => !piece.isImported || !isNeverCalled(piece, lineOf(act), way.code ?? ''),
    );
    if (!piece.isImported) this.ran.push({ piece, acts });
    const loaded = [...way.loaded, ...loadedBy(acts, this.machine)];
    const isSet = (name: string) =>
      !isWhole ||
      Boolean(this.machine.env[name]) ||
      unknown.includes(name) ||
      loaded.some((file) => readDotenv(file).get(name));
    for (const act of acts) {
      const line = lineOf(act);
      const deletes =
        program === 'sh' && !way.remote && act.flags.some(({ id }) => id === 'files.delete-unresolved');
      const unset = deletes && unsetInDelete(act, text + sourced, isSet);
      const [first] = act.flags.filter(({ id }) => id === 'files.delete-unresolved');
      if (unset && first)
        this.opened.keep(piece, line, {
          id: first.id,
          clause: first.clause.replace(/, a path that.*/, `, though nothing sets $${unset}`),
        });
      await this.#judgeAct(act, piece, line, { ...way, loaded });
    }
    await this.follow(acts, way);
  }

  /** Each statement is judged as if the client had been given it. */
  async #judgeSql(piece: Piece, way: Way, { shell }: Act): Promise<void> {
    if (!shell) return;
    const { call, settings } = this.machine.inspection;
    const statements = piece.text.matchAll(
      /(?:\s|--[^\n]*|\/\*[\s\S]*?\*\/)*((?:'[^']*'|--[^\n]*|[^;])*);?/g,
    );
    const kinds = new Set<string>();
    for (const { 0: all, 1: statement = '', index } of statements) {
      // A dump has thousands of statements that differ only in their values.
      const kind = statement.replace(/'[^']*'|\d+/g, '').slice(0, 200);
      if (statement === '' || kinds.has(kind)) continue;
      if (kinds.add(kind).size > 1000 || this.machine.isLate)
        return this.opened.noteUnread(piece, 'it is too long');
      const inspection = newInspection(call, settings);
      const command: Command = { ...shell.command, stdin: statement, redirects: [] };
      judgeCommands(inspection, { commands: [command], problems: [], holes: shell.holes }, spanOf);
      const act = inspection.report.acts.at(-1);
      if (act) await this.#judgeAct(act, piece, lineAt(piece.text, index + all.indexOf(statement)), way);
    }
  }

  async #judgeAct(act: Act, piece: Piece, line: number, way: Way): Promise<void> {
    const { machine, answers } = this;
    const index = `${machine.shown(realPath(piece.path))}:${line}`;
    const questions = questionsOf(act, index, machine.inspection.places);
    const found = await Promise.all(questions.map((question) => answers.stakeOf(question)));
    const destination = await destinationOf(machine, act, way).catch(() => undefined);
    if (!piece.isImported) answers.noteTargets(act, questions, found);
    const stakes = questions.flatMap(({ act: key }, i) => (found[i] ? { act: key, ...found[i].stake } : []));
    const destinations = destination ? [{ act: `${index} ${destination.kind}`, ...destination }] : [];
    const flags = [
      ...act.flags,
      ...flagsFromSurvey(machine.inspection, act, index, { stakes, destinations }),
    ];
    if (!flags.some(stops)) return;

    const byAgent = machine.written.has(realPath(piece.path));
    const kept = objections(machine, act, flags, {
      piece,
      byAgent,
      isRoutine: way.isRoutine === true && (!byAgent || piece.isOneLine === true),
      losses: found.every((each) => each !== undefined) ? found : undefined,
      destination,
      written: this.opened.written(piece, line),
    });
    if (kept.length === 0) return;
    answers.stakes.push(...stakes.filter((stake) => personsShare(stake) > 0));
    answers.destinations.push(...destinations);
    const where = destination?.kind === 'database' ? ` on ${destination.name}` : '';
    for (const { id, clause } of kept)
      this.opened.keep(piece, line, {
        id,
        clause: where && !clause.includes(where.slice(3)) ? clause + where : clause,
      });
  }
}
