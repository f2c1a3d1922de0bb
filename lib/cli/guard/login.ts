import { createInterface } from 'node:readline/promises';
import { Writable } from 'node:stream';
import { createHttp } from '@/lib/client/sdk/http';
import type { Me } from '@/lib/wire/access';
import { parseCommand } from '../args';
import { connectionFlags, findConnection, keyText } from '../connection';
import { credentialsPath, readCredentials, writeCredentials } from '../credentials';
import { UsageError } from '../errors';
import { readInput } from '../files';
import { paint, print, warn } from '../terminal';

/** From a pipe, or typed without an echo, so that the key stays out of the shell's history. */
async function askForKey(url: string): Promise<string> {
  if (!process.stdin.isTTY) return readInput('-');
  process.stderr.write(`Key for ${url}: `);
  const output = new Writable({ write: (_chunk, _encoding, done) => done() });
  const reader = createInterface({ input: process.stdin, output, terminal: true });
  try {
    return await reader.question('');
  } finally {
    reader.close();
    warn();
  }
}

export async function run(args: string[]): Promise<number> {
  const { values } = parseCommand(args, connectionFlags);
  const { url } = findConnection({ url: values.url });
  const given = values.token ?? (process.env.DOORWARD_TOKEN || (await askForKey(url)));
  if (!given.trim()) throw new UsageError('No key was given. Pass --token, or send it on stdin.');
  const login = { url, token: keyText(given) };

  const me = await createHttp(login).json<Me>('GET', '/v1/me');
  writeCredentials({ ...readCredentials(), login });
  print(paint('green', `Logged in to ${me.tenant.name} at ${url} as ${me.name} (${me.scopes.join(', ')}).`));
  print(`The key is kept in ${credentialsPath()}.`);
  if (me.scopes.includes('approve') || me.scopes.includes('admin'))
    warn(
      'Any program that runs as you can read it there. Where agents run, prefer a key that can only read.',
    );
  return 0;
}
