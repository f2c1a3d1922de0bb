import { verifyLedger } from '@/lib/core/ledger/verify';
import type { BackupHeader } from '@/lib/db/backup/format';
import { loadDatabase, readHeader } from '@/lib/db/backup/load';
import { setDriver } from '@/lib/db/driver';
import { openDatabase } from '@/lib/db/open';
import { callDefiner } from '@/lib/db/transaction';
import { secretFingerprint } from '@/lib/gateway/access/first-run';
import { exportLedger } from '@/lib/ledger/export';
import { findSecret, saveSecret, secretFile } from '@/lib/runtime/data-folder';
import { adoptSecret } from '@/lib/runtime/secrets';
import { setting } from '@/lib/runtime/settings';
import { parseCommand } from '../args';
import { counted } from '../plural';
import { print } from '../terminal';

function secretFor(header: BackupHeader): string {
  const secret = findSecret() ?? header.secret;
  if (!secret) throw new Error("This backup does not hold the server's secret. Give it in DOORWARD_SECRET.");
  adoptSecret(secret);
  if (secretFingerprint() !== header.secret_fingerprint) {
    const source = setting('DOORWARD_SECRET') ? 'DOORWARD_SECRET' : secretFile();
    throw new Error(
      `The secret in ${source} is not the one that this backup was made with. Nothing was restored.`,
    );
  }
  return secret;
}

async function* linesOf(tenantId: string) {
  for await (const page of exportLedger(tenantId)) yield* page.split('\n');
}

async function verifyLedgers(): Promise<boolean> {
  let areSound = true;
  for (const tenantId of await callDefiner<string[]>('tenant_ids')) {
    const result = await verifyLedger(linesOf(tenantId));
    const outcome = result.ok
      ? `verifies (${counted(result.entries, 'entry', 'entries')})`
      : `FAILS at entry ${result.seq}: ${result.reason}`;
    print(`The ledger of tenant ${tenantId} ${outcome}.`);
    areSound &&= result.ok;
  }
  return areSound;
}

export async function run(args: string[]): Promise<number> {
  const path = String(parseCommand(args, {}, ['FILE']).positionals[0]);
  process.umask(0o077);
  const header = await readHeader(path);
  const secret = secretFor(header);
  const database = await openDatabase();
  try {
    print(
      `Restored ${await loadDatabase(database, path, header)} rows from the backup of ${header.created_at}.`,
    );
    if (!findSecret()) saveSecret(secret);
    if (!setting('DOORWARD_SECRET')) print(`The server's secret is in ${secretFile()}.`);
    setDriver(database);
    return (await verifyLedgers()) ? 0 : 1;
  } finally {
    await database.close();
  }
}
