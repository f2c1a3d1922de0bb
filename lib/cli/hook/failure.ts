import { messageOf } from '@/lib/core/errors';
import type { Answer } from '../agents/client';
import { isGatewayError, isOutage } from './gateway';
import { failed, keyRefused } from './messages';
import { type CachedPolicy, fetchPolicy, presumeEnforced } from './policy-cache';
import { modeOf, type Setting } from './setting';

const isRefusal = (error: unknown) => isGatewayError(error) && !isOutage(error);

function enforcesAnything({ local }: Setting, cached: CachedPolicy | undefined): boolean {
  const lists = [cached?.document.enforce_categories, local.policy?.enforce_categories];
  const hasCategories = lists.some((list) => Array.isArray(list) && list.length > 0);
  return hasCategories || cached?.agent?.paused === true || modeOf({ cached, local }) === 'enforce';
}

/** An agent can provoke a refusal, so after one only the server's word of today lets a call run. */
async function mayRunUnjudged(setting: Setting, error: unknown): Promise<boolean> {
  const { connection, keyFolder, cached } = setting;
  try {
    return !enforcesAnything(setting, connection ? await fetchPolicy(connection, keyFolder) : cached);
  } catch (failure) {
    return !isRefusal(error) && !isRefusal(failure) && !enforcesAnything(setting, cached);
  }
}

/** The refusal of a call that got no verdict, unless nothing is enforced for this agent. */
export async function refusalAfter(
  error: unknown,
  setting: Setting | undefined,
): Promise<Answer | undefined> {
  if (setting && isGatewayError(error) && error.status === 401) {
    presumeEnforced(setting.keyFolder);
    return { refusal: keyRefused(error.message, setting.event.installedFor) };
  }
  return setting && (await mayRunUnjudged(setting, error))
    ? undefined
    : { refusal: failed(messageOf(error)) };
}
