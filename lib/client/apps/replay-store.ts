import { randomUUID } from 'node:crypto';
import { mkdir, readFile, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Replay } from '@/lib/wire/geometra';

export interface AgentGatewayReplayStore {
  save(replay: Replay): void | Promise<void>;
  load(sessionId: string): Replay | null | Promise<Replay | null>;
}

export class MemoryAgentGatewayReplayStore implements AgentGatewayReplayStore {
  private readonly replays = new Map<string, Replay>();

  save(replay: Replay): void {
    this.replays.set(replay.sessionId, structuredClone(replay));
  }

  load(sessionId: string): Replay | null {
    return structuredClone(this.replays.get(sessionId) ?? null);
  }
}

/** One JSON file for each session, readable only by the user. */
export class FileAgentGatewayReplayStore implements AgentGatewayReplayStore {
  private readonly directory: string;

  constructor({ directory }: { directory: string }) {
    this.directory = directory;
  }

  /** The id is escaped, so that none names a file outside the folder. */
  pathOf(sessionId: string): string {
    return join(this.directory, `${encodeURIComponent(sessionId).replaceAll('*', '%2A')}.json`);
  }

  async save(replay: Replay): Promise<void> {
    await mkdir(this.directory, { recursive: true });
    const draft = join(this.directory, `.${randomUUID()}.tmp`);
    await writeFile(draft, `${JSON.stringify(replay, null, 2)}\n`, { mode: 0o600 });
    await rename(draft, this.pathOf(replay.sessionId));
  }

  async load(sessionId: string): Promise<Replay | null> {
    const path = this.pathOf(sessionId);
    try {
      return JSON.parse(new TextDecoder().decode(await readFile(path)));
    } catch (error) {
      if (error instanceof SyntaxError) throw new Error(`${path} is not JSON: ${error.message}`);
      if (['ENOENT', 'ENAMETOOLONG'].includes((error as NodeJS.ErrnoException).code ?? '')) return null;
      throw error;
    }
  }
}
