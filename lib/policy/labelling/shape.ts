import type { Assessment } from '@/lib/wire/assessment';

const FILE = /^([\w./-]*\/)?[\w-]+((?:\.[a-z]{1,5}){1,2})$/;
const LONGEST_NAME = 300;

function wordShape(word: string): string {
  if (word.length > LONGEST_NAME) return word;
  if (/^[0-9a-f][0-9a-f-]{6,}$/i.test(word) && /\d/.test(word)) return '0';
  return word.replace(FILE, '$1*$2').replace(/\d+/g, '0');
}

/** An action without what near-duplicates differ in: numbers, hashes, a file's own name, a commit's message. */
export const shapeOf = (text: string): string =>
  text
    .replace(/(?<=\bcommit -a?m )(?:"[^"$`\\]{0,500}"|'[^']{0,500}')/g, '""')
    .trim()
    .split(/[ \t]+/)
    .map(wordShape)
    .join(' ');

/** Some yes-or-no answer is near a half, or the sensor is not confident of the handling. */
export function isUnsure(assessment: Assessment | undefined): boolean {
  if (!assessment) return false;
  const { destructive_risk, sensitive_resource, external_impact, verification_needed, handling } = assessment;
  const nouls = [destructive_risk, sensitive_resource, external_impact, verification_needed];
  return handling.confidence < 0.8 || nouls.some((p) => Math.abs(p - 0.5) <= 0.2);
}
