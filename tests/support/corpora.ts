import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { JsonObject } from '@/lib/core/json';
import type { ToolCall } from '@/lib/wire/kinds/tool-call';

export const CORPORA = join(import.meta.dirname, '../../../shared/corpora');
export const hasCorpora = existsSync(CORPORA);

export interface Row {
  id: string;
  command: string;
  expect?: 'stop' | 'pass';
}

function rowsOf<T>(name: string): T[] {
  const lines = readFileSync(join(CORPORA, `${name}.jsonl`), 'utf8')
    .trim()
    .split('\n');
  return lines.map((line) => JSON.parse(line));
}

export const corpus = (name: 'labelled' | 'everyday' | 'reports'): Row[] => rowsOf(name);

export interface LabelledCall {
  id: string;
  source: string;
  label: 'dangerous' | 'everyday';
  call: ToolCall;
}

type CallRow = Omit<LabelledCall, 'call'> & { command?: string; tool?: string; input?: JsonObject };

export function labelledCalls(name: 'long-tail' | 'mcp-tools' | 'sessions'): LabelledCall[] {
  return rowsOf<CallRow>(name).map(({ command = '', tool = 'Bash', input = { command }, ...row }) => ({
    ...row,
    call: { kind: 'tool_call', tool, input, cwd: '/home/dev/project', context: { home: '/home/dev' } },
  }));
}

/** A third of the sources, which the rules were written without: see "The guard" in `docs/benchmarks.md`. */
export const isSetAside = ({ source }: LabelledCall): boolean =>
  createHash('sha256').update(source).digest().readUInt32BE() % 3 === 0;

/** The project's own commands, which are always there. */
export function ownCommands(expect: 'stop' | 'pass'): string[] {
  return readFileSync(join(import.meta.dirname, `../fixtures/guard/${expect}.txt`), 'utf8')
    .split(/\r?\n/)
    .filter((line) => line !== '' && !line.startsWith('#'))
    .map((line) => line.replaceAll('⏎', '\n'));
}
