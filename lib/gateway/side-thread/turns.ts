import { Problem } from '@/lib/core/errors';

interface Bounds {
  /** How many run at once, and how many of those one tenant may have. */
  running: number;
  runningEach?: number;
  /** How many may wait for one tenant. Past four times that in all, only a tenant with none waiting gets in. */
  waitingEach: number;
}

const tooBusy = () =>
  new Problem(429, 'too_busy', 'Too much large input is waiting to be checked. Send this again shortly.', {
    retry_after: 2,
  });

interface Share {
  running: number;
  waiting: (() => void)[];
  lastTurn: number;
}

/** A line in which tenants take turns: next is whoever was served longest ago, however much the others sent. */
export class Turns {
  private readonly shares = new Map<string, Share>();
  private running = 0;
  private waiting = 0;
  private turn = 0;

  constructor(private readonly bounds: Bounds) {}

  async take<T>(tenantId: string, work: () => Promise<T>): Promise<T> {
    const share = this.shares.get(tenantId) ?? { running: 0, waiting: [], lastTurn: 0 };
    const { waitingEach } = this.bounds;
    if (share.waiting.length >= (this.waiting < 4 * waitingEach ? waitingEach : 1)) throw tooBusy();
    this.shares.set(tenantId, share);
    await new Promise<void>((start) => {
      share.waiting.push(start);
      this.waiting += 1;
      this.startNext();
    });
    try {
      return await work();
    } finally {
      share.running -= 1;
      this.running -= 1;
      this.startNext();
      if (this.running === 0) this.shares.clear();
    }
  }

  private startNext(): void {
    const { running, runningEach = running } = this.bounds;
    if (this.running >= running) return;
    const [next] = [...this.shares.values()]
      .filter((share) => share.waiting.length > 0 && share.running < runningEach)
      .sort((a, b) => a.lastTurn - b.lastTurn);
    if (!next) return;
    next.lastTurn = ++this.turn;
    next.running += 1;
    this.running += 1;
    this.waiting -= 1;
    next.waiting.shift()?.();
  }
}
