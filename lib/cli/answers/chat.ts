import { createInterface } from 'node:readline';
import { LLM_MODES } from '@/lib/wire/answers';
import { oneOf, parseCommand } from '../args';
import { warn } from '../terminal';
import { conversationFlags, openConversation } from './conversation';

export async function run(args: string[]): Promise<number> {
  const { values, positionals } = parseCommand(
    args,
    { ...conversationFlags, 'llm-mode': { type: 'string', default: 'dry-run' } },
    ['[MESSAGE]'],
  );
  const llm_mode = oneOf('--llm-mode', values['llm-mode'], LLM_MODES);
  const session = openConversation(values);
  const answer = (prompt: string) =>
    session.gateway.chat(
      { prompt, llm_mode, agent_id: 'cli-chat', orientation: 'cli-chat' },
      session.options,
    );

  const [message] = positionals;
  if (message !== undefined) {
    await session.show(await answer(message));
    return 0;
  }

  if (process.stdin.isTTY) warn('Type a message and press Enter. "exit" or Ctrl+D ends the chat.');
  for await (const line of createInterface({ input: process.stdin, crlfDelay: Infinity })) {
    const prompt = line.trim();
    if (/^\/?(?:exit|quit)$/.test(prompt)) break;
    // Unindented, so that --json gives one result a line.
    if (prompt) await session.show(await answer(prompt), {}, 0);
  }
  return 0;
}
