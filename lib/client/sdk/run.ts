import type { Run } from '@/lib/wire/kinds/run';
import type { FinishedRun, FinishRunBody, RunReceipt, RunRecord, StartedRun } from '@/lib/wire/runs';
import type { Doorward } from './client';
import { untilDecided } from './content';
import type { WaitOptions } from './requests';

export type RunInput = Omit<Run, 'kind'>;

export interface RunResult {
  /** The redacted result. Absent if a policy withheld it. */
  result?: string;
  /** Why the result is absent. */
  withheld?: string;
  receipt: RunReceipt;
}

export const runPath = (id: string, verb = '') => `/v1/runs/${encodeURIComponent(id)}${verb}`;

/** A run that the gateway has let start. */
export class GovernedRun {
  readonly id: string;
  /** Give this to the model, in place of the person's request: it is redacted, and its sources are fenced. */
  readonly prompt: string;
  /** A client whose tool calls are steps of this run. */
  readonly doorward: Doorward;

  constructor(
    client: Doorward,
    readonly started: StartedRun,
    readonly proposal: Run,
  ) {
    this.id = started.run_id;
    this.prompt = started.prompt;
    this.doorward = client.with({
      parentId: this.id,
      goal: client.options.goal ?? started.prompt.slice(0, 2000).toWellFormed(),
    });
  }

  /** Ends the run, and writes its provenance and receipt. */
  async finish(outcome: FinishRunBody, options?: WaitOptions): Promise<RunResult> {
    const { requests } = this.doorward;
    const body = { ...outcome, result: outcome.result?.toWellFormed() };
    const post = () => requests.post<FinishedRun>(runPath(this.id, '/finish'), { body });
    const { result, receipt } = await untilDecided(requests, post, (reply) => reply.result, options);
    return {
      ...(result.status === 'released'
        ? { result: result.texts[0] }
        : { withheld: result.reason ?? result.status }),
      receipt: receipt ?? (await this.record()).receipt,
    };
  }

  /** The run's plan, sources, provenance and receipt. */
  record(): Promise<RunRecord> {
    return this.doorward.http.json('GET', runPath(this.id));
  }

  /** The receipt as Markdown, for a pull request. */
  async markdown(): Promise<string> {
    const query = { format: 'markdown' };
    return (await this.doorward.http.send('GET', runPath(this.id, '/receipt'), { query })).text();
  }
}
