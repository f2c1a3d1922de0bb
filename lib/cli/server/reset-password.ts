import { parseCommand } from '../args';
import { print } from '../terminal';
import { asOwner } from './owner-channel';

export async function run(args: string[]): Promise<number> {
  const { positionals } = parseCommand(args, {}, ['EMAIL']);
  const { email, password } = await asOwner('password', { email: String(positionals[0]) });
  print(`New password for ${email}: ${password}`);
  print('All of its devices are signed out. The password can be changed under Settings, Account.');
  print('If passwords are off, it works for one hour, at /sign-in?password.');
  return 0;
}
