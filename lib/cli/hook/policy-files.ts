import { statSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '@/lib/core/errors';
import { describeFileIssue, type LocalFile, readLocalPolicy } from '@/lib/engine/policy-files/local';
import { DEFAULT_POLICY, policySchema } from '@/lib/policy/document';
import { guardSettingsUnder, type LocalPolicy } from '@/lib/policy/local';
import { readIfPresent, remember } from '../files';
import type { Env } from '../folders';
import type { LocalPolicyState, PolicyFile } from './local-policy';
import type { CachedPolicy } from './policy-cache';
import { localStateFolder, nameFor } from './state';

const LARGEST_FILE = 4 << 20;
const FAULTS_PER_FILE = 5;

/** A repository can make this name a link to a device or a pipe, whose reading would never end. */
function textOf(path: string): string {
  const stat = statSync(path, { throwIfNoEntry: false });
  if (!stat?.isFile()) throw new Error(`${path} is not a plain file`);
  if (stat.size > LARGEST_FILE) throw new Error(`${path} is too large for a policy`);
  return readIfPresent(path) ?? '';
}

/** Reads the files. In place of each one that is refused stands its last good text, if it ever had one. */
export function loadPolicyFiles(env: Env, found: PolicyFile[], cached?: CachedPolicy): LocalPolicyState {
  const above = { policy: cached && policySchema.safeParse(cached.document).data, mode: cached?.mode };
  const faults: string[] = [];

  const files = found.flatMap((file): LocalFile[] => {
    const lastGoodPath = join(localStateFolder(env), `good-${nameFor(file.path)}`);
    let errors: string[];
    try {
      const current = { ...file, text: textOf(file.path) };
      errors = readLocalPolicy([current], above).errors.slice(0, FAULTS_PER_FILE).map(describeFileIssue);
      if (errors.length === 0) {
        remember(lastGoodPath, current.text);
        return [current];
      }
    } catch (error) {
      errors = [messageOf(error)];
    }
    const text = readIfPresent(lastGoodPath);
    const effect =
      text === undefined ? 'The file is ignored.' : 'The last good version of the file stays in force.';
    faults.push(`${errors.map((error) => error.replace(/\.$/, '')).join('; ')}. ${effect}`);
    return text === undefined ? [] : [{ ...file, text }];
  });

  const { local_policy, settings, warnings } = readLocalPolicy(files, above);
  return {
    guard: guardSettingsUnder(above.policy ?? DEFAULT_POLICY, local_policy),
    policy: local_policy as LocalPolicy | undefined,
    settings,
    faults,
    warnings: warnings.map(describeFileIssue),
  };
}
