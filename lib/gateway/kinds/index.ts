import { withTenant } from '@/lib/db/transaction';
import type { FactsOf } from '@/lib/judges/stored';
import type { Kind, Proposal, ProposalOf } from '@/lib/wire/proposal';
import { answerHandler } from './answer';
import { appActionHandler } from './app-action';
import type { Case, KindHandler } from './handler';
import { memoryWriteHandler } from './memory-write';
import { runHandler } from './run';

/** Only a kind that reads or keeps something in the database has a handler. */
const HANDLERS: { [K in Kind]?: KindHandler<ProposalOf<K>, FactsOf<K>> } = {
  answer: answerHandler,
  memory_write: memoryWriteHandler,
  app_action: appActionHandler,
  run: runHandler,
};

export const handlerOf = (kind: Kind) => (HANDLERS[kind] ?? {}) as KindHandler<Proposal>;

/** The facts for a raw proposal. Not for use in a transaction. */
export async function firstFacts(subject: Case) {
  const { admit, facts } = handlerOf(subject.proposal.kind);
  const known = await admit?.(subject);
  return facts ? withTenant(subject.tenantId, (tx) => facts(tx, subject, known)) : known;
}
