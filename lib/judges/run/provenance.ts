import type { Provenance, SourceRecord } from '@/lib/wire/pwcli';
import type { InputSource } from '@/lib/wire/redaction';
import type { RunPlan, RunReceipt, RunRecord, SourceRead } from '@/lib/wire/runs';

const SOURCE_TYPES: Record<InputSource, SourceRecord['sourceType']> = {
  issue: 'repository',
  pull_request: 'repository',
  comment: 'repository',
  repo_file: 'repository',
  document: 'document',
  email: 'document',
  user_upload: 'document',
  web_page: 'web_page',
  mcp_tool_output: 'api',
  external_agent_result: 'api',
  manual: 'manual_entry',
};

/** Step 7: what a run drew on and, once it has a result, what it made. */
export function recordsOf(
  id: string,
  plan: RunPlan | null,
  read: SourceRead[],
  receipt: RunReceipt,
): Pick<RunRecord, 'sources' | 'artifact' | 'provenance'> {
  const humanReviewRequired = plan?.policies.some(({ review }) => review) ?? false;
  const rights = { status: 'unknown', reuseAllowed: false, humanReviewRequired } as const;
  const request: SourceRead = {
    type: 'manual',
    ref: `request:${id}`,
    at: receipt.startedAt,
    flags: [],
    request_id: id,
  };
  const sources = [request, ...read].map(
    (source, index): SourceRecord => ({
      id: `source:${id}:${index}`,
      sourceType: SOURCE_TYPES[source.type],
      protocol: source.type,
      sourceIdentifier: source.ref,
      retrievedAt: source.at,
      rights,
      rawRecordRef: source.request_id ? `request:${source.request_id}` : 'not_kept',
      assertionLayer:
        source.type === 'external_agent_result' ? 'interpretive_ai_output' : 'descriptive_source_metadata',
    }),
  );
  const { endedAt, resultDigest, adapterId } = receipt;
  if (!endedAt || !resultDigest) return { sources, artifact: null, provenance: null };

  const approver = receipt.approval.decisions.find(
    ({ requestId, decision }) => requestId === id && decision === 'approved',
  );
  const provenance: Provenance = {
    entityId: `artifact:${id}`,
    activityId: receipt.runId,
    agentId: `adapter:${adapterId ?? 'unknown'}`,
    wasGeneratedBy: receipt.runId,
    wasDerivedFrom: sources.map((source) => source.id),
    wasAttributedTo: approver?.actorId ?? `agent:${receipt.agent.id}`,
    used: [
      ...(adapterId ? [adapterId] : []),
      ...receipt.policyRefs,
      ...(plan?.primitives.map((used) => used.id) ?? []),
    ],
    startedAtTime: receipt.startedAt,
    endedAtTime: endedAt,
    generatedAtTime: endedAt,
  };
  const artifact: SourceRecord = {
    id: provenance.entityId,
    sourceType: 'document',
    protocol: receipt.runtime ?? 'custom',
    sourceIdentifier: resultDigest,
    retrievedAt: endedAt,
    rights,
    provenanceRef: provenance.activityId,
    rawRecordRef: 'not_kept',
    assertionLayer: 'interpretive_ai_output',
    humanReviewState: humanReviewRequired ? 'pending' : 'not_required',
  };
  return { sources, artifact, provenance };
}
