import { join } from 'node:path';
import { createAppCaller } from '@/lib/client/apps/caller';
import { FileAgentGatewayReplayStore } from '@/lib/client/apps/replay-store';
import { createHttp } from '@/lib/client/sdk/http';
import type { App } from '@/lib/wire/apps';
import type { Page } from '@/lib/wire/page';
import { parseCommand } from '../args';
import { connectionFlags, connectionFrom } from '../connection';
import { print } from '../terminal';

export async function run(args: string[]): Promise<number> {
  const { values, positionals } = parseCommand(args, { app: { type: 'string' }, ...connectionFlags }, [
    'FOLDER',
  ]);
  const connection = connectionFrom(values);
  const http = createHttp(connection);
  const { items } = await http.json<Page<App>>('GET', '/v1/apps');
  const apps = items.filter(({ name }) => values.app === undefined || name === values.app);
  if (apps.length === 0)
    throw new Error(`No app${values.app ? ` named ${values.app}` : ''} has published a frame.`);
  for (const { name } of apps) {
    const caller = createAppCaller({ ...connection, app: name });
    const store = new FileAgentGatewayReplayStore({ directory: join(positionals[0] ?? '', name) });
    const sessions = await http.json<Page<{ id: string }>>('GET', `/v1/apps/${name}/sessions`);
    for (const { id } of sessions.items) {
      const { replay } = await caller.replay(id);
      await store.save(replay);
      print(`${store.pathOf(id)}: ${replay.actions.length} actions, ${replay.frames.length} frames`);
    }
  }
  return 0;
}
