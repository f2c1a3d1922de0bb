import { isRecord } from '@/lib/core/json';
import { signerOf } from '@/lib/gateway/answers/signer';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { verifyEvidence } from '@/lib/protocols/ls/evidence';
import { verificationSchema } from '@/lib/wire/answers';
import { jsonObject } from '@/lib/wire/kinds/common';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'POST',
    path: '/v1/evidence/verify',
    summary: 'Check an evidence artifact, sent bare or under `evidence_artifact`',
    access: 'anyone',
    body: jsonObject,
    reply: verificationSchema,
    async handle({ actor, body }) {
      const artifact = [body.evidence_artifact, body.artifact].find(isRecord) ?? body;
      return verifyEvidence(artifact as Record<string, unknown>, await signerOf(actor.tenantId));
    },
  }),
);
