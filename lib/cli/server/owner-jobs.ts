import { dumpDatabase } from '@/lib/db/backup/dump';
import { driver } from '@/lib/db/driver';
import { foundDemo, removeDemos } from '@/lib/gateway/access/demo';
import { theOwner } from '@/lib/gateway/access/first-run';
import { resetPassword } from '@/lib/gateway/team/account';

/** What the server's owner can do from its machine, with no key. Each takes and returns plain JSON. */
export const ownerJobs = {
  backup: ({ path, secret }: { path: string; secret?: string }) => dumpDatabase(driver(), path, secret),
  password: ({ email }: { email: string }) => resetPassword(email),
  demo: async () => foundDemo(await theOwner()),
  removeDemos,
};
