import { parseCommand } from '../args';
import { linesOf } from '../lines';
import { counted } from '../plural';
import { oneLine, paint, print, printTable, warn } from '../terminal';
import { canBeUndone, findCheckpoint, readHistory } from './history';
import type { Checkpoint } from './records';
import { reportUndo } from './report';
import { shownPath, timeOf, titleOf } from './show';
import { carryOut, type Plan, planUndo, type Step } from './undo';

const LISTED = 40;
const flag = { type: 'boolean' } as const;

function choose(history: { all: Checkpoint[]; here: Checkpoint[] }, id: string | undefined, whole: boolean) {
  const { all, here } = history;
  const ofSession = whole && all.findLast(({ session }) => session.endsWith(`:${id}`));
  const one = ofSession || (id === undefined ? here.findLast(canBeUndone) : findCheckpoint(all, id));
  if (!one) return [];
  return whole && !one.undoes
    ? all.filter((other) => other.session === one.session && canBeUndone(other))
    : [one];
}

function verbOf({ now, wanted }: Step): string {
  if (!wanted) return 'remove';
  return now ? 'restore' : 'bring back';
}

/** A folder is listed only where none of its files is. */
function worthListing(steps: Step[]): Step[] {
  const parents = new Set(steps.map(({ path }) => path.slice(0, path.lastIndexOf('/'))));
  return steps.filter(({ path, now, wanted }) => (wanted ?? now)?.kind !== 'folder' || !parents.has(path));
}

function printSteps(root: string, heading: string, steps: Step[], limit: number): void {
  if (steps.length === 0) return;
  print(heading);
  const rows = steps.slice(0, limit).map((step) => {
    const name = shownPath(root, step.path) + ((step.wanted ?? step.now)?.kind === 'folder' ? '/' : '');
    return step.obstacle ? [name, step.obstacle.why] : [verbOf(step), name];
  });
  printTable(rows, '  ');
  if (steps.length > limit) print(`  and ${steps.length - limit} more (--dry-run lists all)`);
}

function printPlan(root: string, { checkpoints, steps }: Plan, limit: number): void {
  for (const checkpoint of checkpoints)
    print(paint('bold', `Undo ${checkpoint.id}`), `  ${timeOf(checkpoint)}  ${oneLine(titleOf(checkpoint))}`);
  const free = worthListing(steps).filter(({ obstacle }) => !obstacle);
  const [named, unnamed] = [free.filter((step) => step.named), free.filter((step) => !step.named)];
  printSteps(root, 'What the call named:', named, limit);
  printSteps(
    root,
    'What it did not name, but changed while it ran (you may have saved these):',
    unnamed,
    limit,
  );
  if (checkpoints.some(({ late }) => late))
    print("No hook told of the call's end, so changes made after it may be among these.");
  const commit = checkpoints.find(({ left_commit }) => left_commit)?.left_commit;
  if (commit)
    print(`Git was at commit ${commit.slice(0, 12)} before. Undo changes files only, never git's history.`);
}

function printObstacles(root: string, steps: Step[], limit: number): number {
  const left = steps.filter(({ obstacle }) => obstacle);
  printSteps(root, 'Left as they are:', left, limit);
  if (left.some(({ obstacle }) => obstacle?.canForce)) print('Add --force to take these back too.');
  return left.length;
}

async function agrees(): Promise<boolean> {
  process.stdout.write('Go ahead? [y/N] ');
  for await (const line of linesOf('-')) return /^y(?:es)?$/i.test(line.trim());
  print();
  return false;
}

export async function run(args: string[]): Promise<number> {
  const flags = { session: flag, yes: { ...flag, short: 'y' }, 'dry-run': flag, force: flag };
  const { values, positionals } = parseCommand(args, flags, ['[ID]']);
  const { env } = process;
  const { root, ...history } = await readHistory(process.cwd(), env);
  const checkpoints = choose(history, positionals[0], values.session === true);
  if (checkpoints.length === 0) {
    warn(`There is nothing to undo in ${oneLine(root)}. "doorward checkpoints" lists what was kept.`);
    return 1;
  }

  const plan = await planUndo(env, checkpoints, values.force === true);
  const limit = values['dry-run'] ? Number.POSITIVE_INFINITY : LISTED;
  printPlan(root, plan, limit);
  if (plan.steps.length === 0) print('The files are already as they were before.');
  const known = new Set(plan.steps.filter(({ obstacle }) => obstacle));
  printObstacles(root, plan.steps, limit);
  if (values['dry-run']) {
    print('Nothing was changed: this was a dry run.');
    return 0;
  }
  if (known.size < plan.steps.length && !values.yes && !(await agrees())) {
    warn('Nothing was changed. Answer y, or pass --yes.');
    return 1;
  }

  const own = carryOut(env, plan);
  const failed = printObstacles(
    root,
    plan.steps.filter((step) => !known.has(step)),
    limit,
  );
  const done = worthListing(plan.steps).filter(({ obstacle }) => !obstacle).length;
  if (done > 0) {
    print(paint('green', `Took back ${counted(done, 'change')}.`), ` To undo this: doorward undo ${own.id}`);
    await reportUndo(env, checkpoints, own);
  }
  return known.size + failed > 0 ? 1 : 0;
}
