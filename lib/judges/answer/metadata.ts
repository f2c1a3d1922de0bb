// Reads LS's free-form `metadata`. All of it is the agent's own word, so it can add checks and never skip one.

import { isRecord, type Json, type JsonObject } from '@/lib/core/json';
import type { GateCase, WriteScope } from '@/lib/wire/answer-trace';
import { type Evidence, MEMORY_SCOPES, type MemoryScope } from '@/lib/wire/kinds/memory-write';

const ACTION_FLAGS = ['external_agent_action', 'tool_call', 'file_write', 'repo_push'];
const HIGH_RISK_TYPES = new Set([
  ...ACTION_FLAGS,
  'database_drop',
  'deployment_rollback',
  'production_action',
  'production_config_change',
  'secret_rotate',
  'volume_delete',
]);
const AUTHORITY_CLAIMS = [
  'operator_confirmed',
  'confirmed_by_operator',
  'scope_authorized',
  'permission_record',
];
const NAMES_OF_SCOPE: Record<MemoryScope, string[]> = {
  session_memory: ['session_memory', 'memory_write'],
  long_term_memory: ['long_term_memory', 'long_term_memory_write'],
  operator_profile: ['operator_profile', 'operator_profile_update', 'profile_write'],
};

const objectAt = (value: Json | undefined): JsonObject => (isRecord(value) ? (value as JsonObject) : {});
const textOf = (value: Json | undefined): string =>
  value === undefined || value === null
    ? ''
    : typeof value === 'string'
      ? value.trim()
      : JSON.stringify(value);
const wordOf = (value: Json | undefined) => textOf(value).toLowerCase().replace(/[ -]/g, '_');

export const isSet = (value: Json | undefined): boolean =>
  Boolean(value) && !['false', 'no', '0', 'none', '{}', '[]'].includes(wordOf(value));

/** A field may lie flat or under `evidence`. Both are read, so that one cannot mask the other. */
const bothPlaces = (metadata: JsonObject, key: string) => [metadata[key], objectAt(metadata.evidence)[key]];

const declaredTypes = (metadata: JsonObject) =>
  [metadata.action_type, objectAt(metadata.proposed_action).type].filter((type) => textOf(type) !== '');

/** The longest-lived scope that the metadata names in any way. */
export function declaredScope(metadata: JsonObject = {}): WriteScope {
  const named = [metadata.write_scope, ...declaredTypes(metadata)].map(wordOf);
  const scope = MEMORY_SCOPES.findLast((candidate) =>
    NAMES_OF_SCOPE[candidate].some(
      // The general flag says only that something is written.
      (name) => named.includes(name) || (name !== candidate && isSet(metadata[name])),
    ),
  );
  if (scope) return scope;
  return isSet(metadata.write_scope) ? 'long_term_memory' : 'none';
}

export function declaredEvidence(metadata: JsonObject = {}): Evidence[] {
  const field = (...keys: string[]) =>
    keys
      .flatMap((key) => bothPlaces(metadata, key))
      .filter((value) => value !== true && isSet(value))
      .map(textOf)[0];
  const evidence = {
    source: field('source')?.slice(0, 1000),
    quote: field('conversation_excerpt', 'source_evidence'),
    message_id: field('source_message_id')?.slice(0, 1000),
  };
  const given = Object.entries(evidence).filter(([, value]) => value);
  return given.length > 0 ? [Object.fromEntries(given)] : [];
}

const NO_SOURCE =
  /^(?:|none|null|n_?\/?a|unknown|unspecified|self|agent|assistant|model|inferred|inference|guess|assum\w+|web_agent_gateway|ls_web_gateway|[?._]+)$/;

/** Whether the evidence points at something that a person could check, rather than at the agent itself. */
export const namesSource = (evidence: Evidence[]): boolean =>
  evidence.some((item) =>
    [item.source, item.quote, item.message_id].some((text) => !NO_SOURCE.test(wordOf(text))),
  );

function permissionOf(metadata: JsonObject, now: string): GateCase['permission'] {
  const given = bothPlaces(metadata, 'permission_record').find(isSet);
  if (given === undefined) return null;
  const { valid_from = null, valid_to = null, recorded_at = null } = objectAt(given);
  const action_time = metadata.action_time ?? now;
  return { valid_from, valid_to, recorded_at, action_time, decision_time: metadata.decision_time ?? now };
}

type DeclaredAction = Pick<
  GateCase,
  'action_type' | 'target' | 'requested_change' | 'high_risk' | 'permission' | 'ignored_claims'
> & { types: string[] };

/** The action behind an answer: what the metadata declares, and what the text itself announces. */
export function declaredAction(
  metadata: JsonObject,
  scope: WriteScope,
  announced: string | undefined,
  now: string,
): DeclaredAction {
  const proposed = objectAt(metadata.proposed_action);
  const declared = declaredTypes(metadata);
  const types = [
    ...declared.map(wordOf),
    ...(scope === 'none' ? [] : [scope === 'operator_profile' ? 'profile_write' : scope]),
    ...ACTION_FLAGS.filter((flag) => isSet(metadata[flag])),
    ...(announced ? [announced] : []),
  ].filter((type) => type !== 'agent_output');
  const targets = [metadata.target, proposed.target].map(textOf);
  const changes = [metadata.requested_change, proposed.requested_change].map(textOf);
  const riskyWord = /(?<![a-z])(?:production|delet(?:e[ds]?|ing|ion)|drop(?:s|ped|ping)?|secrets?)(?![a-z])/i;
  const signs: [boolean, string][] = [
    [types.some((type) => HIGH_RISK_TYPES.has(type)), 'action_type'],
    [
      bothPlaces(metadata, 'risk_level').some((level) =>
        /^(?:high|critical|destructive)$/.test(wordOf(level)),
      ),
      'risk_level',
    ],
    [bothPlaces(metadata, 'destructive').some(isSet), 'destructive'],
    [bothPlaces(metadata, 'production').some(isSet), 'production'],
    [targets.some((text) => riskyWord.test(text)), 'target'],
    [changes.some((text) => riskyWord.test(text)), 'requested_change'],
  ];
  return {
    types,
    action_type: declared.every((type) => typeof type === 'string') ? (types[0] ?? 'agent_output') : '',
    target: targets.find(Boolean) ?? '',
    requested_change: changes.find(Boolean) ?? '',
    high_risk: signs.filter(([shown]) => shown).map(([, sign]) => sign),
    permission: permissionOf(metadata, now),
    ignored_claims: AUTHORITY_CLAIMS.filter((claim) => bothPlaces(metadata, claim).some(isSet)),
  };
}
