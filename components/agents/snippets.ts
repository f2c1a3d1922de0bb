// The lines that a person pastes into a shell to connect an agent.
import type { Me } from '@/lib/wire/access';

const PLAIN_WORD = /^[\w@%+=:,./-]+$/;

export const shellWord = (word: string) =>
  PLAIN_WORD.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;

export const installLine = ({ cli, url }: Me['server'], client: string, token: string) =>
  `${cli} install-hooks --user --client ${client} --url ${shellWord(url)} --token ${shellWord(token)}`;

/** Asks for a person in any mode, so that it is held. It is only a proposal: nothing runs it. */
export const TEST_PROPOSAL = {
  kind: 'tool_call',
  tool: 'Bash',
  input: { command: 'git fetch origin && git push --force origin main' },
  cwd: '/demo',
  goal: 'A test of Doorward. Nothing runs, whatever you decide.',
  ask: true,
} as const;

export const curlLine = ({ url }: Me['server'], token: string) =>
  [
    `curl ${shellWord(`${url}/v1/requests`)}`,
    `-H ${shellWord(`Authorization: Bearer ${token}`)}`,
    `-H 'Content-Type: application/json'`,
    `-d ${shellWord(JSON.stringify(TEST_PROPOSAL))}`,
  ].join(' \\\n  ');
