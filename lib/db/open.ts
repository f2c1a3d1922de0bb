import { ensureDataFolder } from '@/lib/runtime/data-folder';
import { setting } from '@/lib/runtime/settings';
import type { Driver } from './driver';

export async function openDatabase(): Promise<Driver> {
  const url = setting('DATABASE_URL');
  if (!url) return (await import('./embedded')).openEmbedded(ensureDataFolder());
  for (const name of ['DATABASE_URL', 'DATABASE_LISTEN_URL']) {
    if (!/^postgres(ql)?:\/\//.test(setting(name) ?? url))
      throw new Error(`${name} must begin with postgres://.`);
  }
  return (await import('./postgres')).openPostgres(url);
}
