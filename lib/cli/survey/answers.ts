import { FILE_DATABASE_CLIENTS } from '@/lib/judges/tool-call/commands/databases';
import type { Places } from '@/lib/judges/tool-call/places';
import type { Act } from '@/lib/judges/tool-call/report';
import type { Question } from '@/lib/judges/tool-call/survey/questions';
import { hasHole } from '@/lib/shell/holes';
import { listed, Options } from '@/lib/shell/options';
import type { Destination, Stake } from '@/lib/wire/survey';
import { realPath, statOf } from '../checkpoints/disk';
import type { Effects } from '../checkpoints/take';
import { type Found, pathStake } from './files';
import { gitStake } from './git';
import type { Machine } from './machine';

/** The folders that a command is seen to make, where there was none or the call has deleted it. */
function madeBy({ shell }: Act, places: Places, deleted: string[]): string[] {
  if (!shell || shell.command.remote) return [];
  const { program, args, cwd } = shell.command;
  const paths = listed('mkdir venv virtualenv', program)
    ? new Options(args, '-m --mode --python --prompt').operands
    : [];
  return paths
    .filter((path) => !hasHole(cwd + path))
    .map((path) => places.resolve(path, cwd))
    .filter((path) => !statOf(path) || deleted.includes(realPath(path)));
}

/** The file of an embedded database that a command opens. Git mostly ignores it, so only naming it saves it. */
function databaseFileOf({ shell }: Act, places: Places): string[] {
  if (!shell || shell.command.remote || !listed(FILE_DATABASE_CLIENTS, shell.command.program)) return [];
  const { args, cwd } = shell.command;
  const [file = ''] = new Options(args, '-cmd -init -separator').operands;
  const path = places.resolve(file, cwd);
  return !hasHole(path) && statOf(realPath(path))?.isFile() ? [path, `${path}-wal`] : [];
}

/** What a survey has learned so far, and what the checkpoint must know of it. */
export class Answers {
  readonly stakes: Stake[] = [];
  readonly destinations: Destination[] = [];
  readonly effects: Required<Omit<Effects, 'mentions'>> = { writes: [], deletes: [], movesTo: [] };
  /** The real paths of a person's files that would be deleted or overwritten. */
  readonly persons = new Set<string>();
  /** Such a call names no file, as the archive or the folder that it copies decides which. */
  unpacksOverProject = false;

  constructor(private readonly machine: Machine) {}

  /** Undefined if the look failed, which lifts nothing. */
  async stakeOf(question: Question): Promise<Found | undefined> {
    const { machine } = this;
    if (machine.isLate) return undefined;
    const found = await ('path' in question
      ? pathStake(machine, question)
      : gitStake(machine, question)
    ).catch(() => undefined);
    // After a `cd` that fails the command runs somewhere else, and `..` leads out of where a link leads.
    const { cwd } = question;
    const isAstray = !statOf(realPath(cwd))?.isDirectory() || machine.spelled(realPath(cwd)) !== cwd;
    if (found && isAstray && (found.stake.kind !== 'overwrite' || /\.env/.test(found.stake.target)))
      found.stake.partial = true;
    return found;
  }

  noteTargets(act: Act, questions: Question[], answers: (Found | undefined)[]): void {
    const { writes, deletes, movesTo } = this.effects;
    const command = act.shell?.command;
    const moves = command
      ? /^(?:mv|move|ren)/.test(command.program)
      : /move|rename/i.test(this.machine.inspection.call.tool);
    const target = questions.findLastIndex(({ kind }) => kind === 'overwrite');
    const { places } = this.machine.inspection;
    writes.push(...madeBy(act, places, deletes), ...databaseFileOf(act, places));
    for (const [index, { kind }] of questions.entries()) {
      const { targets = [], persons = [] } = answers[index] ?? {};
      const list = kind !== 'overwrite' ? deletes : !moves ? writes : index === target ? movesTo : deletes;
      for (const path of targets)
        if (kind === 'overwrite' && path === this.machine.workspace.root) this.unpacksOverProject = true;
        else list.push(path);
      for (const path of persons) this.persons.add(path);
    }
  }
}
