import type { Inspection } from '@/lib/judges/tool-call/inspection';
import type { Act } from '@/lib/judges/tool-call/report';
import { hasHole } from '@/lib/shell/holes';
import { listed } from '@/lib/shell/options';
import { isGlob } from '@/lib/shell/paths';
import { realPlace, statOf } from '../checkpoints/disk';

const FILE_TOOLS = 'Write Edit MultiEdit NotebookEdit apply_patch';
/** With no option but these, they write only to the paths that they are given. */
const PLAIN_PROGRAMS = 'cp tee touch mkdir cat echo printf';
const PLAIN_OPTION = /^-[apfn]+$/;

function isPlain({ shell }: Act): boolean {
  if (!shell) return true;
  const { name, args, env, remote } = shell.command;
  const isPlainWord = (arg: string) => !hasHole(arg) && (!arg.startsWith('-') || PLAIN_OPTION.test(arg));
  return listed(PLAIN_PROGRAMS, name.text) && !remote && env.size === 0 && args.every(isPlainWord);
}

/** Not a folder, and not a link, which may lead to a file that is yet to be made. */
const isOneFile = (path: string | undefined): path is string =>
  path !== undefined && !hasHole(path) && !isGlob(path) && (statOf(realPlace(path))?.isFile() ?? true);

/** The real paths of all the files that a call can change, where its words leave no doubt of them. */
export function confinedTo({ call, report: { acts } }: Inspection): string[] | undefined {
  const isKnown = call.tool === 'Bash' ? acts.every(isPlain) : listed(FILE_TOOLS, call.tool);
  const touched = acts.flatMap(({ touches }) => touches.filter(({ type }) => listed('writes deletes', type)));
  const paths = touched.map(({ path }) => path);
  const isUnread = acts.some(({ flags }) => flags.some(({ id }) => id.startsWith('shell.')));
  if (!isKnown || isUnread || paths.length === 0 || !paths.every(isOneFile)) return undefined;
  return [...new Set(paths.map(realPlace))];
}
