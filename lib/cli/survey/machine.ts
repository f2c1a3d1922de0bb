import { createHash } from 'node:crypto';
import { closeSync, constants, fstatSync, openSync, readSync, statSync } from 'node:fs';
import { join, relative } from 'node:path';
import type { Inspection } from '@/lib/judges/tool-call/inspection';
import { realPath, statOf } from '../checkpoints/disk';
import { type SafeGit, safeGit } from '../checkpoints/git';
import { marksOf, type Whose, whoseWork } from '../checkpoints/ownership';
import { readWorkspace, type Workspace, workspaceRoot } from '../checkpoints/workspace';
import { codeOf } from '../errors';
import { type Env, isInside } from '../folders';

const MOST_BYTES = 512 << 10;
const MOST_WORKSPACES = 8;

export type Content =
  { text: string; sha256: string; unread?: undefined } | { unread: string; isProgram?: boolean };

const PROGRAM = /^(?:7f454c46|[cf]{2}faedfe|cafebabe|4d5a)/;

/** A small text file. Undefined if there is none. It never waits on a pipe or reads a device. */
export function readText(path: string): Content | undefined {
  let file: number | undefined;
  try {
    if (!statSync(path).isFile())
      return statSync(path).isDirectory() ? undefined : { unread: 'it is not a regular file' };
    file = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    const bytes = Buffer.alloc(Math.min(fstatSync(file).size, MOST_BYTES + 1));
    readSync(file, bytes);
    if (bytes.includes(0))
      return { unread: 'it is not text', isProgram: PROGRAM.test(bytes.toString('hex', 0, 4)) };
    if (bytes.length > MOST_BYTES) return { unread: 'it is too large' };
    const text = new TextDecoder().decode(bytes).replaceAll('\r\n', '\n');
    return { text, sha256: createHash('sha256').update(bytes).digest('hex') };
  } catch (error) {
    const code = codeOf(error) ?? 'an error';
    return ['ENOENT', 'ENOTDIR'].includes(code) ? undefined : { unread: `opening it gave ${code}` };
  } finally {
    if (file !== undefined) closeSync(file);
  }
}

export function textOf(path: string): string | undefined {
  const content = readText(path);
  return content && 'text' in content ? content.text : undefined;
}

export interface Tree {
  workspace: Workspace;
  whose(path: string): Whose;
}

/** The agent's machine, for looking only. */
export class Machine {
  readonly env: Env;
  /** The real paths that this agent session has written. */
  readonly written: Set<string>;
  readonly #trees = new Map<string, Promise<Tree>>();

  constructor(
    readonly inspection: Inspection,
    readonly workspace: Workspace,
    private readonly session: string,
    readonly deadline: number,
  ) {
    this.env = workspace.env;
    this.written = new Set(Object.keys(marksOf(this.env, session)));
    this.#trees.set(workspace.root, Promise.resolve(this.#treeOf(workspace)));
  }

  get isLate(): boolean {
    return Date.now() > this.deadline;
  }

  #treeOf(workspace: Workspace): Tree {
    return { workspace, whose: whoseWork(workspace, this.session) };
  }

  /** The repository that a real path lies in; else the call's own workspace, which knows nothing of it. */
  treeAt(path: string): Promise<Tree> {
    const found = workspaceRoot(path);
    const isOther =
      statOf(join(found, '.git')) && (this.#trees.has(found) || this.#trees.size < MOST_WORKSPACES);
    const root = isOther ? found : this.workspace.root;
    const tree =
      this.#trees.get(root) ??
      readWorkspace(root, this.env, this.deadline).then((read) => this.#treeOf(read));
    this.#trees.set(root, tree);
    return tree;
  }

  git(folder: string): SafeGit {
    const { root, git } = this.workspace;
    return git && realPath(folder) === root ? git : safeGit(folder, this.env, this.deadline);
  }

  /** A real path as the call would spell it, where the workspace, the home or the temp folder is itself a link. */
  spelled(path: string): string {
    const { workspace, home, tmp } = this.inspection.places;
    const folder = [workspace, home, tmp].find((each) => isInside(realPath(each), path));
    return (folder ? join(folder, relative(realPath(folder), path)) : path).toWellFormed();
  }

  shown(path: string): string {
    return this.inspection.places.display(this.spelled(path));
  }
}
