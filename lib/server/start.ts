import { collectDefaultMetrics } from 'prom-client';
import { sessionSeconds } from '@/lib/auth/sessions';
import { groupMappings, passwordsAreOff } from '@/lib/auth/single-sign-on';
import { openGateway } from '@/lib/gateway/lifecycle';
import { listenToSlack } from '@/lib/gateway/notifications/slack/listen';
import { startWorker } from '@/lib/gateway/tasks/worker';
import { log } from '@/lib/runtime/log';
import { metrics } from '@/lib/runtime/metrics';
import { rateLimit, subPathWarning } from '@/lib/runtime/settings';

/** Opens the database and starts the work in the background. Call it through `boot`. */
export async function start() {
  // Read once now, so that a mistyped setting stops the start and not the first call.
  rateLimit();
  sessionSeconds();
  passwordsAreOff();
  groupMappings();
  const warning = subPathWarning();
  if (warning) log.warn(warning);
  const closeGateway = await openGateway();
  collectDefaultMetrics({ register: metrics().registry });
  const stops = [startWorker(), listenToSlack()];
  const stopWorker = async () => void (await Promise.all(stops.map((stop) => stop())));
  return { stopWorker, closeGateway };
}
