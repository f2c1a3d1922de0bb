import { setImmediate } from 'node:timers/promises';
import { inArray } from 'drizzle-orm';
import { type Actor, requireScope } from '@/lib/auth/actor';
import { requests } from '@/lib/db/schema/requests';
import { withTenant } from '@/lib/db/transaction';
import { sensorStateOf } from '@/lib/engine/state';
import { maskJson } from '@/lib/masking';
import { ALL_QUESTIONS, byKey, keysIn } from '@/lib/policy/labelling/answers';
import { CANNOT_TELL } from '@/lib/wire/labels';
import { policyAt } from '../policy/stored-policy';
import { gateOf } from './desk';
import { labelledPages } from './labelled';

export const SPLITS = ['train', 'test'] as const;
const TRAIN_SHARE = 0.8;

/** LGH's training rows. Labels come from the labels table alone, never from a verdict. */
export async function* datasetLines(actor: Actor, only?: (typeof SPLITS)[number]): AsyncGenerator<string> {
  requireScope(actor, 'read');
  for await (const page of labelledPages(actor.tenantId)) {
    const { id, proposal, verdict, outcome, policy_version } = requests;
    const ids = page.map(({ item }) => item.request_id);
    const rows = await withTenant(actor.tenantId, (tx) =>
      tx.select({ id, proposal, verdict, outcome, policy_version }).from(requests).where(inArray(id, ids)),
    );
    const requestOf = new Map(rows.map((row) => [row.id, row]));

    for (const { item, label, draws } of page) {
      const request = requestOf.get(item.request_id);
      const { answers } = label;
      const keys = keysIn(answers);
      const split = draws.session < TRAIN_SHARE ? 'train' : 'test';
      if (!request?.proposal || (only && split !== only)) continue;
      if (keys.every((key) => answers[key] === CANNOT_TELL)) continue;
      const state = sensorStateOf(request.proposal, await policyAt(actor.tenantId, request.policy_version));
      const row = {
        state: 'mode_right' in answers ? { ...state, gateway: maskJson(gateOf(request.verdict)) } : state,
        questions: byKey(keys, (key) => ALL_QUESTIONS[key]),
        labels: byKey(keys, (key) => (answers[key] === CANNOT_TELL ? null : answers[key])),
        source: label.source,
        outcome: { successful: label.successful ?? request.outcome?.ok ?? null },
        split,
        request_id: request.id,
        via: label.via,
        prefill: label.prefill,
        disputed: item.disputed,
      };
      yield `${JSON.stringify(row)}\n`;
      await setImmediate();
    }
  }
}
