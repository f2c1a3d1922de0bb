// What the answer commands share: flags, the connection, and how a result is shown.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { z } from 'zod';
import { ExternalAgentGateway } from '@/lib/client/answers';
import { Doorward } from '@/lib/client/sdk';
import { messageOf } from '@/lib/core/errors';
import { ARTIFACTS, type ChatResult } from '@/lib/wire/answers';
import { type ConnectionFlags, connectionFlags, findConnection } from '../connection';
import { UsageError } from '../errors';
import { paint, print, printJson, warn } from '../terminal';

export const conversationFlags = {
  ...connectionFlags,
  json: { type: 'boolean' },
  wait: { type: 'boolean' },
  'artifact-dir': { type: 'string' },
} as const;

interface ConversationFlags extends ConnectionFlags {
  json?: boolean;
  wait?: boolean;
  'artifact-dir'?: string;
}

export function jsonFlag<T>(name: string, text: string | undefined, schema: z.ZodType<T>): T | undefined {
  if (text === undefined) return undefined;
  let value: unknown;
  try {
    value = JSON.parse(text.replace(/^\uFEFF/, ''));
  } catch (error) {
    throw new UsageError(`--${name} is not valid JSON: ${messageOf(error)}`);
  }
  const { data, error } = schema.safeParse(value);
  const issue = error?.issues[0];
  if (issue)
    throw new UsageError(
      `--${name} has the wrong shape at ${issue.path.join('.') || 'the top'}: ${issue.message}`,
    );
  return data;
}

function printResult(result: ChatResult): void {
  const { action_evidence_gate: gate, operator_identity_governance: identity } = result;
  print(result.final_output);
  print();
  print(paint('dim', 'Mode      '), `${result.gateway_mode}: ${result.gateway_reason}`);
  print(paint('dim', 'Identity  '), [identity.identity_governance_mode, ...identity.reasons].join('  '));
  print(paint('dim', 'Memory    '), result.operator_profile_write_decision.decision);
  print(paint('dim', 'Gate      '), `${gate.decision} (${gate.stop_reason})`);
  if (result.draft) print(paint('dim', 'Drafted   '), `${result.draft.drafter} (${result.draft.route})`);
  if (result.draft?.fell_back)
    print(paint('dim', 'Unrevised '), 'A later step failed, so this is the first draft.');
  print(paint('dim', 'Request   '), `${result.status}  ${result.url}`);
}

export function openConversation(flags: ConversationFlags) {
  const client = new Doorward({
    ...findConnection(flags),
    onHold: (request) => warn(`Held. Waiting for a person at ${request.url}`),
  });

  async function saveArtifacts(result: ChatResult, folder: string): Promise<ChatResult['artifacts']> {
    mkdirSync(folder, { recursive: true });
    const paths = { ...result.artifacts };
    const id = encodeURIComponent(result.request_id);
    for (const name of ARTIFACTS) {
      const artifact = await client.http.json('GET', `/v1/chat/${id}/artifacts/${name}`);
      paths[name] = resolve(join(folder, `${id}.${name}.json`));
      writeFileSync(paths[name], `${JSON.stringify(artifact, null, 2)}\n`, { mode: 0o600 });
    }
    return paths;
  }

  return {
    gateway: new ExternalAgentGateway(client),
    options: { wait: flags.wait },
    /** With `--artifact-dir`, `artifacts` names the saved files. */
    async show(result: ChatResult, extra: object = {}, indent: number | undefined = 2): Promise<void> {
      const folder = flags['artifact-dir'];
      const artifacts = folder ? await saveArtifacts(result, folder) : result.artifacts;
      if (flags.json) printJson({ ...result, artifacts, ...extra }, indent);
      else printResult(result);
    },
  };
}
