import { z } from 'zod';
import { plainIssue } from '@/lib/core/plain-issue';

export interface PolicyIssue {
  /** Where in the document. */
  path: (string | number)[];
  message: string;
}

type ZodIssue = z.core.$ZodIssue;

const VALID_KEYS = '; use one of ';

/** Only here is the schema at hand that refused a key. */
const listValidKeys: z.core.$ZodErrorMap = ({ code, inst }) =>
  code === 'unrecognized_keys' && inst instanceof z.ZodObject
    ? VALID_KEYS + Object.keys(inst.shape).join(', ')
    : undefined;

function explain(issue: ZodIssue, base: PolicyIssue['path']): PolicyIssue[] {
  const path = [...base, ...issue.path.map((part) => (typeof part === 'number' ? part : String(part)))];
  if (issue.code === 'unrecognized_keys') {
    const valid = issue.message.startsWith(VALID_KEYS) ? issue.message : '';
    return issue.keys.map((key) => ({ path: [...path, key], message: `Unknown key "${key}"${valid}` }));
  }
  if (issue.code === 'invalid_union') {
    // The branch that fails below the top is the form that the writer meant.
    const isList = Array.isArray(issue.input);
    const meant =
      issue.errors.find((branch) => branch.some((inner) => inner.path.length > 0)) ??
      (isList ? issue.errors.at(-1) : issue.errors[0]);
    if (meant?.length) return meant.flatMap((inner) => explain(inner, path));
  }
  if (issue.code === 'invalid_value') {
    const given =
      issue.input === undefined ? 'Missing' : `${JSON.stringify(issue.input).slice(0, 80)} is not known`;
    return [{ path, message: `${given}; use one of ${issue.values.join(', ')}` }];
  }
  if (issue.code === 'invalid_type' && issue.input === undefined) return [{ path, message: 'Missing' }];
  return [{ path, message: issue.message }];
}

export type Checked<T> = { value: T; issues?: undefined } | { value?: undefined; issues: PolicyIssue[] };

export function check<T>(schema: z.ZodType<T>, input: unknown): Checked<T> {
  const result = schema.safeParse(input, {
    reportInput: true,
    error: (issue) => listValidKeys(issue) ?? plainIssue(issue),
  });
  if (result.success) return { value: result.data };
  // A misspelt key also fails the checks on the object around it, which would only distract.
  const misspelt = new Set(
    result.error.issues.filter(({ code }) => code === 'unrecognized_keys').map(({ path }) => path.join()),
  );
  const causes = result.error.issues.filter(
    ({ code, path }) => code !== 'custom' || !misspelt.has(path.join()),
  );
  return { issues: causes.flatMap((issue) => explain(issue, [])) };
}

/** `rules[2].decision: …` */
export function describeIssue({ path, message }: PolicyIssue): string {
  const place = path.map((part) => (typeof part === 'number' ? `[${part}]` : `.${part}`)).join('');
  return place ? `${place.replace(/^\./, '')}: ${message}` : message;
}
