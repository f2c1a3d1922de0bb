import { valueAt } from '@/lib/core/json';
import { textOrNothing } from '../agents/dialect';
import { lastLines } from '../files';

const WINDOW_BYTES = 1 << 20;

function promptIn(entry: unknown): string | undefined {
  const at = (pointer: string) => valueAt(entry, pointer);
  if (at('/type') === 'last-prompt') return textOrNothing(at('/lastPrompt'));
  const fromPerson =
    at('/type') === 'user' ? !at('/isMeta') && !at('/isSidechain') : at('/payload/role') === 'user';
  if (!fromPerson) return undefined;
  const content = at('/message/content') ?? at('/payload/content');
  const parts: unknown[] = Array.isArray(content) ? content.map((part) => valueAt(part, '/text')) : [content];
  // Clients put their own reminders and tool results in the person's turn, inside tags.
  return parts.map(textOrNothing).findLast((text) => text && !text.startsWith('<'));
}

/** The person's last prompt, for a session whose prompt hook has not run. */
export function lastPrompt(transcript: string): string | undefined {
  return lastLines(transcript, WINDOW_BYTES).map(promptIn).findLast(Boolean);
}
