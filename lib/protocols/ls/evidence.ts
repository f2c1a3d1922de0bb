import { createHash } from 'node:crypto';
import canonicalize from 'canonicalize';
import type { Signer } from '@/lib/gateway/answers/signer';
import type { EvidenceArtifact, Verification } from '@/lib/wire/answers';

/** As Python writes JSON with sorted keys and no spaces, so that LS's own verifier agrees on the digest. */
const asciiJson = (value: object) =>
  (canonicalize(value) ?? '').replace(
    /[^ -~]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );

const evidenceDigest = (artifact: object): string =>
  createHash('sha256').update(asciiJson(artifact)).digest('hex');

// The prefix keeps a signature on evidence from passing for one on anything else.
const signedText = (body: object) => `doorward.evidence.v1\n${asciiJson(body)}`;

export function sealEvidence(
  body: Omit<EvidenceArtifact, 'signature' | 'key_id' | 'evidence_digest'>,
  signer: Signer,
): EvidenceArtifact {
  const signed = { ...body, ...signer.sign(signedText(body)) };
  return { ...signed, evidence_digest: evidenceDigest(signed) };
}

/** Anyone can recompute the digest after an edit. Only the server can make the signature. */
export function verifyEvidence(artifact: Record<string, unknown>, signer: Signer): Verification {
  const { evidence_digest, ...signed } = artifact;
  const { signature, key_id, ...body } = signed;
  const digest_matches = evidence_digest === evidenceDigest(signed);
  const signature_matches =
    typeof signature === 'string' &&
    typeof key_id === 'string' &&
    signer.verify(signedText(body), { signature, key_id });
  const valid = digest_matches && signature_matches;
  return {
    valid,
    decision: valid ? String(body.decision) : 'reject',
    stop_reason: valid ? String(body.stop_reason) : 'tampered_evidence',
    digest_matches,
    signature_matches,
  };
}
