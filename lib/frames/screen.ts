import { badInput } from '@/lib/core/errors';
import type { JsonObject } from '@/lib/core/json';
import {
  type AppRules,
  type Bounds,
  type Contract,
  type Frame,
  type FrameBody,
  type FrameNode,
  type Layout,
  type ListedAction,
  MAX_ACTIONS,
  type Risk,
  type Semantic,
  type Target,
  type UiElement,
} from '@/lib/wire/frames';

/** A frame without its id and time, holding each target once: the form that is stored. */
export interface Screen {
  route?: string;
  layout: Layout;
  nodes: Omit<FrameNode, 'action' | 'hitTarget'>[];
  actions: Target[];
  state?: JsonObject;
  policy?: AppRules;
  redactFields?: string[];
}
type ScreenNode = Screen['nodes'][number];

const MAX_NODES = 20_000;
const NOWHERE: Bounds = { x: 0, y: 0, width: 0, height: 0 };

const TAG_ROLES = new Map(
  Object.entries({
    a: 'link',
    article: 'article',
    button: 'button',
    form: 'form',
    input: 'textbox',
    label: 'label',
    li: 'listitem',
    main: 'main',
    nav: 'navigation',
    ol: 'list',
    search: 'search',
    section: 'region',
    ul: 'list',
  }),
);
const CONTROL_ROLES = new Set(
  'button checkbox combobox link menuitem option radio searchbox slider spinbutton switch tab textbox'.split(
    ' ',
  ),
);

export const waitsByDefault = (risk: Risk): boolean => risk === 'external' || risk === 'destructive';

const invalidFrame = (detail: string) => badInput(detail, 'invalid_frame');
const boundsOf = ({ x, y, width, height }: Bounds): Bounds => ({ x, y, width, height });

function roleOf({ kind, semantic }: UiElement): string {
  if (semantic?.role) return semantic.role;
  const tag = semantic?.tag ?? '';
  if (/^h[1-6]$/.test(tag)) return 'heading';
  if (kind === 'text') return 'text';
  return kind === 'box' ? (TAG_ROLES.get(tag) ?? 'group') : 'img';
}

function stateOf(semantic: Semantic = {}): FrameNode['state'] {
  const flags = Object.entries({
    disabled: semantic.ariaDisabled,
    readOnly: semantic.ariaReadOnly,
    expanded: semantic.ariaExpanded,
    selected: semantic.ariaSelected,
  }).filter(([, value]) => value !== undefined);
  return flags.length > 0 ? Object.fromEntries(flags) : undefined;
}

function targetOf(contract: Contract, node: ScreenNode): Target {
  const risk = contract.risk ?? 'write';
  return {
    id: contract.id,
    kind: contract.kind,
    title: contract.title,
    description: contract.description,
    risk,
    requiresConfirmation: contract.requiresConfirmation === true || waitsByDefault(risk),
    enabled: node.enabled,
    role: node.role,
    name: node.name,
    bounds: node.bounds,
    path: node.path,
    contract,
  };
}

/** What an element takes from those around it. */
interface Surroundings {
  x: number;
  y: number;
  path: number[];
  disabled: boolean;
  secret: boolean;
}

class ScreenBuilder {
  readonly nodes: ScreenNode[] = [];
  readonly controls = new Map<string, { contract: Contract; node: ScreenNode }>();
  private readonly idUses = new Map<string, number>();

  addElement(element: UiElement, layout: Layout | undefined, around: Surroundings): void {
    const { semantic = {}, props = {}, children = [] } = element;
    const { path } = around;
    const box = layout ?? NOWHERE;
    const bounds = { ...boundsOf(box), x: around.x + box.x, y: around.y + box.y };
    const contract = semantic.agentAction;
    const key = element.key === undefined ? undefined : String(element.key);
    const role = roleOf(element);
    const disabled = around.disabled || semantic.ariaDisabled === true;
    const secret = around.secret || semantic.inputType === 'password';
    const interactive = contract !== undefined || CONTROL_ROLES.has(role);
    const node = this.add({
      id: semantic.id ?? contract?.id ?? key ?? (path.length > 0 ? `node:${path.join('.')}` : 'root'),
      kind: element.kind,
      role,
      name: around.secret
        ? undefined
        : semantic.ariaLabel || (secret ? undefined : (props.text ?? semantic.alt ?? props.alt)),
      key,
      path,
      bounds,
      visible: bounds.width > 0 && bounds.height > 0,
      enabled: !disabled,
      focusable: interactive && !disabled,
      interactive,
      state: stateOf(semantic),
      actionId: contract?.id,
    });
    if (contract) {
      if (this.controls.has(contract.id)) throw duplicate(contract.id, 'tree');
      this.controls.set(contract.id, { contract, node });
    }
    const x = bounds.x - (props.scrollX ?? 0);
    const y = bounds.y - (props.scrollY ?? 0);
    for (const [index, child] of children.entries()) {
      this.addElement(child, layout?.children[index], { x, y, path: [...path, index], disabled, secret });
    }
  }

  /** An action that the tree also carries is one action: the tree places it and the list describes it. */
  addListed({ enabled, disabled, role, name, bounds = NOWHERE, ...contract }: ListedAction): void {
    const placed = this.controls.get(contract.id);
    const node =
      placed?.node ??
      this.add({
        id: contract.id,
        kind: 'box',
        role: role ?? 'button',
        name: name ?? contract.title,
        path: [],
        bounds,
        visible: bounds.width > 0 && bounds.height > 0,
        enabled: true,
        focusable: true,
        interactive: true,
        actionId: contract.id,
      });
    if (enabled === false || disabled === true) {
      Object.assign(node, { enabled: false, focusable: false, state: { ...node.state, disabled: true } });
    }
    this.controls.set(contract.id, { contract: { ...placed?.contract, ...contract }, node });
  }

  private add(node: ScreenNode): ScreenNode {
    if (this.nodes.length === MAX_NODES) throw invalidFrame(`A frame holds at most ${MAX_NODES} elements.`);
    const uses = (this.idUses.get(node.id) ?? 0) + 1;
    this.idUses.set(node.id, uses);
    if (uses > 1) node.id += `#${uses}`;
    this.nodes.push(node);
    return node;
  }
}

const duplicate = (id: string, where: string) =>
  invalidFrame(`Duplicate action id ${JSON.stringify(id)} in the frame's ${where}: each needs its own.`);

/** Lays the tree over its layout and finds the actions. Throws a 400 `Problem` that names the cause. */
export function readScreen(body: FrameBody): Screen {
  const { route, tree, layout, actions = [], state, policy, redactFields } = body;
  const builder = new ScreenBuilder();
  if (tree) builder.addElement(tree, layout, { x: 0, y: 0, path: [], disabled: false, secret: false });
  const listed = new Set<string>();
  for (const action of actions) {
    if (listed.has(action.id)) throw duplicate(action.id, 'actions');
    listed.add(action.id);
    builder.addListed(action);
  }
  if (builder.controls.size > MAX_ACTIONS)
    throw invalidFrame(`A frame holds at most ${MAX_ACTIONS} actions.`);
  return {
    route,
    layout: layout ?? { ...NOWHERE, children: [] },
    nodes: builder.nodes,
    actions: [...builder.controls.values()].map(({ contract, node }) => targetOf(contract, node)),
    state,
    policy,
    redactFields,
  };
}

/** The screen as Geometra's frame snapshot. */
export function frameOf(screen: Screen, id: string, createdAt: string): Frame {
  const { route, layout, actions, state } = screen;
  const targets = new Map(actions.map((target) => [target.id, target]));
  const nodes = screen.nodes.map((node) => ({
    ...node,
    hitTarget: node.bounds,
    action: node.actionId === undefined ? undefined : targets.get(node.actionId),
  }));
  const geometry = { id, route, createdAt, rootBounds: boundsOf(layout), nodes, actions };
  return { id, route, createdAt, layout, geometry, actions, state };
}
