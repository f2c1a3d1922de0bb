import { nameWords } from '@/lib/judges/tool-call/input';
import type { Act, Flag } from '@/lib/judges/tool-call/report';
import { deletesSomeRows } from '@/lib/judges/tool-call/sql';
import { isAboutLosses, isHarmlessLocally } from '@/lib/judges/tool-call/survey/lift';
import { stops } from '@/lib/judges/tool-call/survey/tighten';
import { listed } from '@/lib/shell/options';
import type { Destination } from '@/lib/wire/survey';
import { isInside } from '../../folders';
import type { Found } from '../files';
import type { Machine } from '../machine';
import { isCode, type Piece } from './piece';

const EVERYDAY = `build rebuild compile bundle test tests spec e2e lint format fmt check typecheck types coverage cover clean distclean docs
  doc bench generate gen codegen dev all install prepare prepack ci verify`;
/** What projects call their output, besides the names that mean it everywhere. */
const OUTPUT =
  /^(?:lib|libs|es|es5|es6|esm|cjs|umd|amd|mjs|module|types|typings|dts|docs?|site|public|reports?|gen|release|artifacts)(?:[-_.].*)?$|\.(?:min\.js|map|d\.ts|tgz|log|pid)$/;

/** Nearly every script has values that only running it would tell. */
const UNKNOWABLE = 'shell.unknown-program shell.unreadable files.delete-unresolved';
/** A project's own scripts use its settings and keys. */
const HOUSEKEEPING =
  'secrets.read secrets.print secrets.write-env secrets.write-key files.permissions system.kill';
/** Building and testing make and clear away containers, fixtures and mirrors of their own. */
const SCAFFOLDING = `containers.delete-data containers.privileged unknown.destructive files.sync-delete files.delete-many`;

export const isEveryday = (name: string): boolean =>
  nameWords(name.slice(0, 128)).some((word) => listed(EVERYDAY, word));

export interface Circumstances {
  piece: Piece;
  byAgent: boolean;
  /** It was reached by way of a build, test or lint script that the project already had. */
  isRoutine: boolean;
  /** Undefined where one of the act's questions has no answer. */
  losses: Found[] | undefined;
  destination: Omit<Destination, 'act'> | undefined;
  /** Its line, as written. */
  written: string;
}

function losesWork(machine: Machine, { isRoutine, losses }: Circumstances): boolean {
  if (!losses || losses.length === 0) return !isRoutine;
  const { changes, git, root } = machine.workspace;
  return losses.some(({ stake, persons }) => {
    if (stake.repository || (stake.partial && !isRoutine)) return true;
    if (stake.kind === 'commits' || stake.kind === 'stashes') return stake.total > 0;
    const hasOutputName =
      stake.kind !== 'discard' && stake.target.split('/').some((name) => OUTPUT.test(name));
    // Where git ignores nothing in it, `lib` is source, and a new file there is somebody's work.
    const inOutput = (path: string) =>
      hasOutputName &&
      isInside(root, path) &&
      (!git || !changes.has(path) || (isRoutine && stake.in_git === 0));
    // A routine script may clear what git ignores, and the checkpoint keeps that.
    const isWork = (path: string) =>
      !isRoutine || !isInside(root, path) || (git !== undefined && changes.has(path));
    return persons.some((path) => !inOutput(path) && isWork(path));
  });
}

/** A script is judged like a command, less what is routine in a script and what the machine shows to be harmless. */
export function objections(machine: Machine, act: Act, flags: Flag[], circumstances: Circumstances): Flag[] {
  const { piece, byAgent, isRoutine, destination, written } = circumstances;
  const command = act.shell?.command;
  const inCode = isCode(piece);
  const isFar = destination !== undefined && destination.reach !== 'local';
  const namesHost = command?.args.some((arg) => /^[\w.@-]{2,}:/.test(arg));
  return flags.filter(stops).filter((flag) => {
    const { id } = flag;
    if (listed(UNKNOWABLE, id) || (listed(HOUSEKEEPING, id) && (!byAgent || inCode))) return false;
    const reachesOut = isFar || (id === 'files.sync-delete' && namesHost);
    if (listed(SCAFFOLDING, id) && isRoutine && !reachesOut) return false;
    if (
      id.startsWith('data.') ||
      id === 'production.database' ||
      (id === 'access.grant' && destination?.kind === 'database')
    ) {
      // An application deletes and changes rows: that is what it is for.
      const isAppWork =
        inCode &&
        (piece.isImported || !byAgent) &&
        (id !== 'data.drop' ||
          deletesSomeRows(command?.args.join(' ') ?? '') ||
          /deleteMany\($/.test(command?.args[0] ?? ''));
      if (isAppWork) return false;
      // Code that the agent wrote for this, and that does not show where its data lies.
      const isBlindDrop = byAgent && !piece.inTests && id === 'data.drop';
      return destination ? isFar : !isRoutine && (!inCode || isBlindDrop);
    }
    // A module has functions that nobody calls, and code may run a command in a folder of its own.
    if (piece.isImported && isRoutine && !id.startsWith('files.')) return false;
    if (inCode && id.startsWith('git.') && (piece.inTests || /\bcwd\b/.test(written))) return false;
    // An application calls the services that it is written for, and its tests stand in for them.
    if (inCode && command?.implied && (command.program === 'curl' || command.args[0] === 'objects'))
      return byAgent && !piece.isImported && !piece.inTests;
    // The reader leaves `mktemp`'s template in the name of the folder that it makes.
    if (isAboutLosses(flag) && id.startsWith('git.') && command?.cwd.includes('XXXXXX')) return false;
    if (isAboutLosses(flag)) return command?.remote ? !isRoutine : losesWork(machine, circumstances);
    return !(command && destination && isHarmlessLocally(flag, command, { act: '', ...destination }));
  });
}
