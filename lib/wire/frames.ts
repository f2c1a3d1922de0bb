// What an app publishes, and the frame made of it. The names are Geometra's, so they are camelCase.
import { z } from 'zod';
import { identifier } from './kinds/app-action';
import { jsonObject } from './kinds/common';

const ACTION_KINDS = [
  'navigate',
  'open',
  'select',
  'input',
  'submit',
  'approve',
  'reject',
  'mutate',
  'export',
  'custom',
] as const;
export const RISKS = ['read', 'write', 'external', 'destructive'] as const;
export type Risk = (typeof RISKS)[number];

export const MAX_ACTIONS = 1000;

const coordinate = z.number().min(-1e9).max(1e9);
const extent = z.number().min(0).max(1e9);
const boundsSchema = z.object({ x: coordinate, y: coordinate, width: extent, height: extent });
export type Bounds = z.infer<typeof boundsSchema>;

export interface Layout extends Bounds {
  children: Layout[];
}
export interface LayoutInput extends Bounds {
  children?: LayoutInput[] | undefined;
}
const layoutSchema: z.ZodType<Layout, LayoutInput> = boundsSchema
  .extend({ children: z.lazy(() => z.array(layoutSchema)).default([]) })
  .meta({ id: 'Layout' });

const conditions = z.array(z.string().max(2000)).max(100).optional();
const jsonSchema = z.union([jsonObject, z.boolean()], 'must be a JSON Schema: an object or a boolean');

export const contractSchema = z
  .object({
    id: identifier,
    kind: z.enum(ACTION_KINDS),
    title: z.string().min(1).max(500),
    description: z.string().max(10_000).optional(),
    risk: z.enum(RISKS).optional(),
    requiresConfirmation: z.boolean().optional(),
    inputSchema: jsonSchema.optional(),
    outputSchema: jsonSchema.optional(),
    preconditions: conditions,
    postconditions: conditions,
    audit: z.record(z.string(), z.union([z.string(), z.number(), z.boolean(), z.null()])).optional(),
    owner: identifier.optional().describe('The person or team that answers for this action'),
  })
  .meta({ id: 'ActionContract' });
export type Contract = z.infer<typeof contractSchema>;

/** A contract in a frame's `actions`, with what a tree would otherwise say about its control. */
const listedActionSchema = contractSchema.extend({
  enabled: z.boolean().optional(),
  disabled: z.boolean().optional(),
  role: z.string().optional(),
  name: z.string().optional(),
  bounds: boundsSchema.optional(),
});
export type ListedAction = z.infer<typeof listedActionSchema>;

const semanticSchema = z.object({
  id: z.string().optional(),
  role: z.string().optional(),
  tag: z.string().optional(),
  alt: z.string().optional(),
  inputType: z.string().optional().describe('The text inside a `password` input is dropped'),
  ariaLabel: z.string().optional(),
  ariaDisabled: z.boolean().optional(),
  ariaReadOnly: z.boolean().optional(),
  ariaExpanded: z.boolean().optional(),
  ariaSelected: z.boolean().optional(),
  agentAction: contractSchema.optional(),
});
export type Semantic = z.infer<typeof semanticSchema>;

const elementFields = z.object({
  kind: z.string().min(1).max(64).describe('`box`, `text` or `image`'),
  key: z.union([z.string(), z.number()]).optional(),
  props: z
    .object({
      text: z.string().optional(),
      alt: z.string().optional(),
      scrollX: coordinate.optional(),
      scrollY: coordinate.optional(),
    })
    .optional(),
  semantic: semanticSchema.optional(),
});
export interface UiElement extends z.infer<typeof elementFields> {
  children?: UiElement[] | undefined;
}
const elementSchema: z.ZodType<UiElement, UiElement> = elementFields
  .extend({ children: z.lazy(() => z.array(elementSchema)).optional() })
  .meta({ id: 'UiElement' });

/** Geometra's policy options. An app may publish them with a frame, where they can only tighten. */
export const appRulesSchema = z.strictObject({
  deniedActionIds: z.array(z.string()).optional(),
  allowedActionIds: z.array(z.string()).optional(),
  deniedRisks: z.array(z.enum(RISKS)).optional(),
  allowedRisks: z.array(z.enum(RISKS)).optional(),
  requireApprovalForRisks: z.array(z.enum(RISKS)).optional(),
  allowExternalDestructiveByDefault: z.boolean().optional(),
});
export type AppRules = z.infer<typeof appRulesSchema>;

export const frameBody = z.object({
  id: identifier.optional().describe('By default `<sessionId>:frame:<n>`'),
  sessionId: identifier.optional().describe("By default the app's latest session, at first its name"),
  route: z.string().max(2048).optional(),
  actions: z.array(listedActionSchema).max(MAX_ACTIONS).optional(),
  tree: elementSchema.optional(),
  layout: layoutSchema.optional(),
  state: jsonObject.optional().describe('What preconditions and postconditions are checked against'),
  policy: appRulesSchema.optional(),
  redactFields: z.array(z.string()).max(500).optional().describe('Fields to hide in state, input and output'),
});
export type FrameBody = z.infer<typeof frameBody>;
export type FrameInput = z.input<typeof frameBody>;

const path = z.array(z.int()).describe('Child indexes, from the root');

export const targetSchema = z
  .object({
    id: z.string(),
    kind: z.enum(ACTION_KINDS),
    title: z.string(),
    description: z.string().optional(),
    risk: z.enum(RISKS),
    requiresConfirmation: z.boolean(),
    enabled: z.boolean(),
    role: z.string(),
    name: z.string().optional(),
    bounds: boundsSchema,
    path,
    contract: contractSchema,
  })
  .meta({ id: 'ActionTarget' });
export type Target = z.infer<typeof targetSchema>;

const nodeSchema = z.object({
  id: z.string(),
  kind: z.string(),
  role: z.string(),
  name: z.string().optional(),
  key: z.string().optional(),
  path,
  bounds: boundsSchema,
  hitTarget: boundsSchema,
  visible: z.boolean(),
  enabled: z.boolean(),
  focusable: z.boolean(),
  interactive: z.boolean(),
  state: z
    .object({ disabled: z.boolean(), readOnly: z.boolean(), expanded: z.boolean(), selected: z.boolean() })
    .partial()
    .optional(),
  actionId: z.string().optional(),
  action: targetSchema.optional(),
});
export type FrameNode = z.infer<typeof nodeSchema>;

const stamp = { id: z.string(), route: z.string().optional(), createdAt: z.iso.datetime() };

export const geometrySchema = z
  .object({ ...stamp, rootBounds: boundsSchema, nodes: z.array(nodeSchema), actions: z.array(targetSchema) })
  .meta({ id: 'Geometry' });
export type Geometry = z.infer<typeof geometrySchema>;

export const frameSchema = z
  .object({
    ...stamp,
    layout: layoutSchema,
    geometry: geometrySchema,
    actions: z.array(targetSchema),
    state: jsonObject.optional(),
  })
  .meta({ id: 'Frame' });
export type Frame = z.infer<typeof frameSchema>;

export const checkSchema = z
  .object({
    condition: z.string(),
    result: z.enum(['passed', 'failed', 'unchecked']),
    note: z.string().optional().describe('The values that were read, or why it was not checked'),
  })
  .meta({ id: 'ConditionCheck' });
export type Check = z.infer<typeof checkSchema>;
