import { parseAllDocuments } from 'yaml';
import { z } from 'zod';
import { check, describeIssue } from '@/lib/policy/issues';
import { contractSchema, MAX_ACTIONS } from '@/lib/wire/frames';
import { appName } from '@/lib/wire/kinds/app-action';

// As in an accessible name, any run of whitespace is one space.
const name = z.union([z.string(), z.number()]).transform((text) => String(text).replace(/\s+/g, ' ').trim());
const locator = { role: z.string().trim().toLowerCase().min(1), name };
const locatorSchema = z.strictObject(locator);
export type Locator = z.infer<typeof locatorSchema>;

const declarationSchema = z.strictObject({
  app: appName.optional(),
  /** A dotted path in the frame's state, and the element whose text or value it takes. */
  state: z.record(z.string(), locatorSchema).default({}),
  actions: z
    .array(
      z.strictObject({
        ...contractSchema.partial({ kind: true, title: true }).shape,
        ...locator,
        /** An input field, and the control that takes it before the click. */
        fill: z.record(z.string(), locatorSchema).default({}),
      }),
    )
    .min(1)
    .max(MAX_ACTIONS),
});
export type Declaration = z.infer<typeof declarationSchema>;
export type DeclaredAction = Declaration['actions'][number];

/** Reads the YAML file that says which of a page's controls are actions. */
export function parseDeclaration(text: string, file: string): Declaration {
  const documents = parseAllDocuments(text.replace(/\r\n?/g, '\n'), { merge: true });
  const [syntaxError] = documents.flatMap(({ errors }) => errors);
  if (syntaxError) throw new Error(`${file} is not valid YAML: ${syntaxError.message.split(':\n')[0]}`);
  const [document, another] = documents.map((each) => each.toJS()).filter((each) => each !== null);
  if (another) throw new Error(`${file} holds more than one YAML document.`);
  const { value, issues } = check(declarationSchema, document ?? {});
  if (issues) throw new Error(`${file}: ${issues.map(describeIssue).join('; ')}`);
  const ids = new Set<string>();
  for (const { id } of value.actions) {
    if (ids.has(id)) throw new Error(`${file}: two actions have the id ${id}.`);
    ids.add(id);
  }
  return value;
}
