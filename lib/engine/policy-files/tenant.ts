import { stringify } from 'yaml';
import { canonicalJson } from '@/lib/core/canonical';
import { isRecord, type JsonObject } from '@/lib/core/json';
import { DEFAULT_POLICY, type Policy, policySchema } from '@/lib/policy/document';
import { typingFaultsOf } from '@/lib/policy/warnings';
import { checkPolicy } from './accept';
import { type LineIssue, readYaml, type YamlFile } from './yaml';

export type PolicyText =
  | { document: JsonObject; policy: Policy; locate: YamlFile['locate']; errors?: undefined }
  | { document?: undefined; policy?: undefined; locate?: undefined; errors: LineIssue[] };

/** A tenant's policy as a person writes it, checked as it would be on publishing. */
export function readPolicyText(text: string): PolicyText {
  const file = readYaml(text);
  if (!file.value) return { errors: file.errors };
  const { value, issues } = checkPolicy(file.value);
  if (issues) return { errors: issues.map(file.locate).sort((a, b) => a.line - b.line) };
  return { document: file.value as JsonObject, policy: value, locate: file.locate };
}

/** What publishing would refuse today in a policy that is stored already, by the lines of its text. */
export function damageIn(document: JsonObject, text: string): LineIssue[] {
  const policy = policySchema.safeParse(document).data;
  const faults = policy ? typingFaultsOf(policy) : [];
  return faults.length > 0 ? faults.map(readYaml(text).locate) : [];
}

function withoutDefaults(value: Record<string, unknown>, defaults: unknown): Record<string, unknown> {
  const entries = Object.entries(value).flatMap(([key, item]): [string, unknown][] => {
    const usual = isRecord(defaults) && Object.hasOwn(defaults, key) ? defaults[key] : undefined;
    if (JSON.stringify(item) === JSON.stringify(usual)) return [];
    return [[key, item]];
  });
  return Object.fromEntries(entries);
}

/** The document as YAML, leaving out each setting that has its default value. */
export function writePolicyText(document: Record<string, unknown>): string {
  const shown = withoutDefaults(document, DEFAULT_POLICY);
  for (const key of ['sensor', 'reviewer'] as const) {
    const section = shown[key];
    if (isRecord(section)) shown[key] = withoutDefaults(section, DEFAULT_POLICY[key]);
  }
  return stringify(
    { preset: DEFAULT_POLICY.preset, ...shown },
    { lineWidth: 0, aliasDuplicateObjects: false },
  );
}

/** The YAML that a document was written as, unless the document has since been changed without it. */
export function policyTextOf(document: JsonObject, source: string | null): string {
  const written = source === null ? undefined : readYaml(source).value;
  return source !== null && written && canonicalJson(written) === canonicalJson(document)
    ? source
    : writePolicyText(document);
}
