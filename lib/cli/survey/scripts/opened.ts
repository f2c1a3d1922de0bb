import type { Flag } from '@/lib/judges/tool-call/report';
import { maskText } from '@/lib/masking';
import type { Script, Step } from '@/lib/wire/survey';
import { realPath } from '../../checkpoints/disk';
import { isRebuilt } from '../../checkpoints/workspace';
import { isInside } from '../../folders';
import { type Machine, readText } from '../machine';
import type { Open, Piece } from './piece';

const MOST_FILES = 80;
const MOST_STEPS = 50;
const DEPENDENCY = /\/(?:node_modules|site-packages|\.?venv)\//;

/** The scripts that a survey has opened, and their lines that a rule objects to. */
export class OpenedScripts {
  readonly steps: Step[] = [];
  readonly #scripts = new Map<string, Script>();
  readonly #texts = new Map<string, string | undefined>();

  constructor(private readonly machine: Machine) {}

  /** The unread come first, as the wire takes only so many. */
  get scripts(): Script[] {
    return [...this.#scripts.values()].sort((a, b) => Number('unread' in b) - Number('unread' in a));
  }

  /** Opens what lies in the workspace or what the agent wrote, and never a dependency. */
  readonly open: Open = (named) => {
    const { machine } = this;
    const path = realPath(named);
    if (this.#texts.has(path)) return this.#texts.get(path);
    const { root } = machine.workspace;
    const isInProject = isInside(root, path) && !DEPENDENCY.test(path.slice(root.length));
    const isBundle = /\.[cm]?js$/.test(path) && isRebuilt(machine.workspace, path);
    if (!machine.written.has(path) && (!isInProject || isBundle)) return undefined;
    const hasRoom = this.#texts.size < MOST_FILES && !machine.isLate;
    const content = hasRoom || machine.written.has(path) ? readText(path) : undefined;
    if (!content || ('isProgram' in content && content.isProgram)) return undefined;
    const text = 'text' in content ? content.text : undefined;
    this.#texts.set(path, text);
    // Output that the agent built is not what it wrote.
    if (text !== undefined || !isRebuilt(machine.workspace, path))
      this.#note(path, 'text' in content ? { sha256: content.sha256 } : { unread: content.unread });
    return text;
  };

  #note(path: string, facts: Partial<Script>): void {
    const own = this.machine.written.has(path) && { by_agent: true };
    this.#scripts.set(path, { file: this.machine.shown(path), ...this.#scripts.get(path), ...own, ...facts });
  }

  noteUnread({ path }: Piece, why: string): void {
    this.#note(realPath(path), { unread: why });
  }

  /** After a failure, nothing that was opened counts as read. */
  giveUp(): void {
    for (const path of this.#scripts.keys()) this.#note(path, { unread: 'reading it failed' });
  }

  /** A line as its file has it. */
  written(piece: Piece, line: number): string {
    const row = this.#texts.get(realPath(piece.path))?.split('\n', line).at(-1);
    return piece.isOneLine && (!row || row.length > 200) ? piece.text : (row ?? '');
  }

  keep(piece: Piece, line: number, { id, clause }: Omit<Flag, 'span'>): void {
    const file = this.machine.shown(realPath(piece.path));
    const isNew = !this.steps.some((step) => step.file === file && step.line === line && step.rule_id === id);
    // A flood of one rule's lines must not crowd out another rule.
    const hasRoom =
      this.steps.length < MOST_STEPS && this.steps.filter(({ rule_id }) => rule_id === id).length < 5;
    const text = maskText(this.written(piece, line).slice(0, 4000)).trim().slice(0, 300);
    if (isNew && hasRoom) this.steps.push({ file, line, text, rule_id: id, does: maskText(clause) });
  }
}
