import { closeSync, constants, openSync, writeSync } from 'node:fs';
import { CODING_CLIENTS } from '../agents/clients';
import { printable } from '../terminal';
import type { Setting } from './setting';

const REPAINT_MS = 1_000;

/** Writes over the top rows without wrapping, and puts the cursor back where the client has it. */
const overTopRows = (rows: string[]) =>
  `\x1b7\x1b[?7l${rows.map((row, index) => `\x1b[${index + 1};1H\x1b[0m\x1b[2K${row}`).join('')}\x1b[0m\x1b[?7h\x1b8`;

/**
 * Shows lines at the top of the client's terminal until the returned function is called. Clients print nothing
 * of a hook before it ends, so a person would otherwise see only a spinner.
 */
export async function showBanner({ caller, event }: Setting, lines: string[]): Promise<() => void> {
  let terminal: number;
  try {
    let device = await CODING_CLIENTS[event.client].terminal?.(caller.env);
    if (device === '/dev/tty' && caller.pid)
      device = await (await import('../agents/terminal-of')).terminalOf(String(caller.pid));
    if (!device) return () => undefined;
    terminal = openSync(device, constants.O_WRONLY | constants.O_NOCTTY | constants.O_NONBLOCK);
  } catch {
    return () => undefined;
  }
  const draw = (rows: string[]) => {
    try {
      writeSync(terminal, overTopRows(rows));
    } catch {
      // The terminal has closed, and the request still waits in the console.
    }
  };
  const rows = lines.map((line) => `\x1b[30;43m ${printable(line.replace(/\s+/g, ' '))} `);
  draw(rows);
  const timer = setInterval(draw, REPAINT_MS, rows);
  let isShown = true;
  return () => {
    if (!isShown) return;
    isShown = false;
    clearInterval(timer);
    draw(rows.map(() => ''));
    closeSync(terminal);
  };
}
