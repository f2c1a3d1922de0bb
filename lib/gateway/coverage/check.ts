import { eq, isNull } from 'drizzle-orm';
import { secondsAfter } from '@/lib/core/time';
import { agents, installs, keys } from '@/lib/db/schema/access';
import { write } from '@/lib/ledger/writer';
import { MACHINE_EVENTS } from '@/lib/wire/notifications';
import { queueMachineWebhooks } from '../notifications/webhooks/outbox';
import { policyAt } from '../policy/stored-policy';
import type { TaskHandler } from '../tasks/schedule';
import { toInstall } from './state';

const EVERY_SECONDS = 3600;

/** Tells webhooks, once, of each machine that has fallen silent or behind, or lost its hooks. */
export const checkCoverage: TaskHandler = ({ tenantId }) =>
  write(tenantId, async (w) => {
    const policy = await policyAt(tenantId, w.tenant.policy_version, w.tx);
    const keyed = await w.tx.selectDistinct({ id: keys.agent_id }).from(keys).where(isNull(keys.revoked_at));
    const rows = await w.tx
      .select({ row: installs })
      .from(installs)
      .innerJoin(agents, eq(agents.id, installs.agent_id))
      .where(isNull(agents.retired_at));
    for (const { row } of rows) {
      const hasKey = keyed.some(({ id }) => id === row.agent_id);
      const { state } = toInstall(row, hasKey, policy);
      if (state === row.told) continue;
      await w.tx.update(installs).set({ told: state }).where(eq(installs.id, row.id));
      const event = MACHINE_EVENTS.find((name) => name === `machine.${state}`);
      if (event) await queueMachineWebhooks(w, event, row.id);
    }
    return rows.length > 0 ? { again: secondsAfter(w.now, EVERY_SECONDS) } : undefined;
  });
