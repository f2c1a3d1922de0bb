import { join } from 'node:path';
import { counted } from '../plural';
import type { CallNote } from './notes';

const LISTED_FILES = 8;

const TEST_RUNNER =
  /(?:^|[\s;&|(/])(?:(?:npm|pnpm|yarn|bun|deno|make|just|task|go|cargo|dotnet|mix|swift|zig|bazel|rake|rails|mvnw?|gradlew?|sbt|playwright|manage\.py|turbo|nx)(?: \S+){0,3}? (?:test|tests|nextest|spec|check)(?:[:-]\S*)?|npm t|node(?: \S+){0,3}? --test|pytest|unittest|vitest|jest|mocha|rspec|phpunit|ctest|tox|nox|bats)(?=$|[\s;&|)])/;
const ONLY_NAMES_A_RUNNER =
  /^\s*(?:grep|rg|cat|echo|ls|find|which|git|sed|Read|Write|Edit|Grep|Glob|apply_patch)\b|\b(?:install|add|remove|uninstall)\b/;
const ASKS_FOR_TESTS = /\b(?:run|fix|add|write|pass)(?:\s+\S+){0,4}?\s+tests?\b|\btests?\s+(?:pass|green)/i;
/** Package managers rewrite these without being told their names. */
const MANIFEST =
  /(?:\.lockb?|-lock\.(?:json|yaml)|(?:^|\/)(?:package\.json|pyproject\.toml|Cargo\.toml|go\.(?:mod|sum)))$/;

export interface TurnFacts {
  /** This turn's calls, oldest first. */
  calls: CallNote[];
  goal?: string;
  requireTests: boolean;
  /** Files that became uncommitted during the turn. */
  changes?: { root: string; paths: string[] };
}

/** `subject` is equal for one that the agent has been told of before. */
export interface LooseEnd {
  subject: string;
  text: string;
}

const isTest = ({ text }: CallNote) =>
  text.split(/&&|\|\||[;|\n]/).some((part) => TEST_RUNNER.test(part) && !ONLY_NAMES_A_RUNNER.test(part));
const hasRun = ({ status, outcome }: CallNote) =>
  status === 'allowed' || status === 'redeemed' || outcome?.ran === true;

function unexpectedChanges({ calls, changes }: TurnFacts): LooseEnd[] {
  if (!changes) return [];
  const ran = calls.filter(hasRun);
  const written = new Set(ran.flatMap(({ files = [] }) => files));
  const words = new Set(ran.flatMap(({ text }) => text.split(/[\s/"'<>;|&=()]+/)));
  const isNamed = (path: string) =>
    written.has(join(changes.root, path)) || path.split('/').some((part) => words.has(part));
  const paths = changes.paths.filter((path) => !MANIFEST.test(path) && !isNamed(path));
  if (paths.length === 0) return [];
  const more = paths.length > LISTED_FILES ? `, and ${paths.length - LISTED_FILES} more` : '';
  const list = paths.slice(0, LISTED_FILES).join(', ') + more;
  const text = `Unexpected changes: none of your calls named ${counted(paths.length, 'changed file')} (${list}). Check that they are meant, and undo nothing that is not yours.`;
  return [{ subject: list, text }];
}

function tests({ calls, goal = '', requireTests, changes }: TurnFacts): LooseEnd[] {
  const last = calls.filter(hasRun).findLast(isTest);
  if (last?.outcome?.ok === false) {
    const exit = last.outcome.exit_code === undefined ? '' : ` (exit ${last.outcome.exit_code})`;
    return [{ subject: `failed ${last.call}`, text: `The tests failed${exit}: ${last.text}` }];
  }
  if (last || !(requireTests || ASKS_FOR_TESTS.test(goal))) return [];
  // A turn that changed nothing is told only if no earlier one was.
  const edit = calls.findLast(({ files }) => files)?.call ?? changes?.paths.join() ?? '';
  const who = requireTests ? 'The policy requires tests' : 'The user asked about tests';
  return [{ subject: `unrun ${edit}`, text: `${who}, and none were run.` }];
}

function openCalls({ calls }: TurnFacts): LooseEnd[] {
  const lastTries = [...new Map(calls.map((call) => [call.action, call])).values()];
  return lastTries.flatMap(({ request_id: subject, status, decision, text, offline }) => {
    if (status === 'returned' && decision === 'ALLOW_WITH_VERIFICATION')
      return { subject, text: `A verification is unfinished, so this has not run: ${text}` };
    if (status === 'held' && offline)
      return { subject, text: `This needs a person's approval, and has not run: ${text}` };
    if (status === 'held' || status === 'approved')
      return { subject, text: `An approval is still open, so this has not run: ${text}` };
    return status === 'blocked' ? { subject, text: `This broke a rule, and was blocked: ${text}` } : [];
  });
}

/** What an agent should settle, or tell the user of, before it ends its turn. */
export const looseEnds = (facts: TurnFacts): LooseEnd[] =>
  [unexpectedChanges, tests, openCalls].flatMap((find) => find(facts));
