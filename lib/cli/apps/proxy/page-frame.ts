import { isRecord, type Json, type JsonObject } from '@/lib/core/json';
import type { Bounds, Contract, FrameInput, Layout, UiElement } from '@/lib/wire/frames';
import type { Declaration, DeclaredAction, Locator } from './declaration';

/** A node of Playwright's accessibility snapshot. Boxes are relative to the viewport. */
export interface AriaNode {
  role: string;
  name?: string;
  text?: string;
  box?: Bounds;
  disabled?: boolean;
  checked?: boolean | 'mixed';
  expanded?: boolean;
  selected?: boolean;
  children?: (AriaNode | string)[];
}

export interface PageView {
  route: string;
  viewport: Bounds;
  nodes: (AriaNode | string)[];
  /** What is typed in the page's password fields. */
  passwords: string[];
}

/** Deeper nodes are hoisted, because the gateway refuses JSON nested over 64 deep. */
const MAX_DEPTH = 16;
export const CHECKABLE_ROLES = new Set(['checkbox', 'radio', 'switch']);

const asNode = (node: AriaNode | string): AriaNode =>
  typeof node === 'string' ? { role: 'text', text: node } : node;
const withDescendants = (nodes: (AriaNode | string)[] = []): AriaNode[] =>
  nodes.map(asNode).flatMap((node) => [node, ...withDescendants(node.children)]);

/** Bare text comes with no box, so it gets the room beside a neighbour on its line: a label's usual place. */
function withBoxes(nodes: AriaNode[], parent: Bounds): AriaNode[] {
  return nodes.map((node, index) => {
    const [previous, next] = [nodes[index - 1]?.box, nodes[index + 1]?.box];
    const line = next && next.x > parent.x ? next : previous;
    if (node.box || !line) return node;
    const followsOnLine = previous && previous.y + previous.height > line.y;
    const x = followsOnLine ? previous.x + previous.width : parent.x;
    const right = line === next ? line.x : parent.x + parent.width;
    return { ...node, box: { ...line, x, width: Math.max(0, right - x) } };
  });
}

function contractOf({ role: _role, name, fill, ...contract }: DeclaredAction): Contract {
  const fields = Object.entries(fill).map(([field, { role }]) => {
    const type = CHECKABLE_ROLES.has(role) ? 'boolean' : role === 'spinbutton' ? 'number' : 'string';
    return [field, { type }];
  });
  const inputSchema = {
    type: 'object',
    properties: Object.fromEntries(fields),
    required: Object.keys(fill),
    additionalProperties: false,
  };
  return { kind: 'custom', title: name, inputSchema, ...contract };
}

function readValue(node: AriaNode, passwords: string[]): Json {
  if (CHECKABLE_ROLES.has(node.role)) return node.checked === true;
  const inside = withDescendants(node.children);
  const chosen = inside.find(({ role, selected }) => role === 'option' && selected)?.name;
  const text = node.text ?? chosen ?? inside.flatMap((each) => each.text ?? each.name ?? []).join(' ');
  if (passwords.includes(text)) return null;
  // Only text that reads back the same is a number: "007" stays a code.
  return /^-?(?:0|[1-9]\d{0,14})(?:\.\d+)?$/.test(text) ? Number(text) : text;
}

function setAt(state: JsonObject, [key = '', ...rest]: string[], value: Json): JsonObject {
  const inner = Object.hasOwn(state, key) && isRecord(state[key]) ? state[key] : {};
  return { ...state, [key]: rest.length > 0 ? setAt(inner, rest, value) : value };
}

/** The page as a frame, and the locators that match several elements: those are never guessed at. */
export function pageFrame(view: PageView, declared: Pick<Declaration, 'actions' | 'state'>) {
  const keyOf = ({ role, name = '' }: { role: string; name?: string }) => `${role} "${name}"`;
  const byKey = new Map<string, AriaNode | 'several'>();
  for (const node of withDescendants(view.nodes))
    byKey.set(keyOf(node), byKey.has(keyOf(node)) ? 'several' : node);
  const ambiguous = new Set<string>();
  const find = (locator: Locator) => {
    const found = byKey.get(keyOf(locator));
    if (found !== 'several') return found;
    ambiguous.add(keyOf(locator));
    return undefined;
  };

  const contracts = new Map<AriaNode | undefined, Contract[]>();
  for (const action of declared.actions) {
    const node = find(action);
    if (node) contracts.set(node, [...(contracts.get(node) ?? []), contractOf(action)]);
  }

  function convert(node: AriaNode, parent: Bounds, depth: number): [UiElement, Layout] {
    const box = node.box ?? { ...parent, width: 0, height: 0 };
    const whole = { x: 0, y: 0, width: box.width, height: box.height, children: [] };
    const inside = depth < MAX_DEPTH - 1 ? (node.children ?? []).map(asNode) : withDescendants(node.children);
    const children =
      depth < MAX_DEPTH ? withBoxes(inside, box).map((child) => convert(child, box, depth + 1)) : [];
    const text = view.passwords.includes(node.text ?? '') ? undefined : node.text;
    if (node.name && text) children.push([{ kind: 'text', props: { text } }, whole]);
    // An element carries one contract, so further actions on the same control lie over it.
    const [agentAction, ...others] = contracts.get(node) ?? [];
    const semantic = { role: node.role, ariaLabel: node.name, ariaDisabled: node.disabled };
    for (const other of others)
      children.push([{ kind: 'box', semantic: { ...semantic, agentAction: other } }, whole]);
    return [
      {
        kind: node.role === 'text' ? 'text' : node.role === 'img' ? 'image' : 'box',
        props: { text },
        semantic: { ...semantic, ariaExpanded: node.expanded, ariaSelected: node.selected, agentAction },
        children: children.map(([element]) => element),
      },
      { ...box, x: box.x - parent.x, y: box.y - parent.y, children: children.map(([, layout]) => layout) },
    ];
  }

  const [tree, layout] = convert(
    { role: 'document', box: view.viewport, children: view.nodes },
    view.viewport,
    0,
  );
  let state: JsonObject = {};
  for (const [path, locator] of Object.entries(declared.state)) {
    const node = find(locator);
    if (node) state = setAt(state, path.split('.'), readValue(node, view.passwords));
  }
  const frame: FrameInput = { route: view.route, tree, layout, state };
  return { frame, ambiguous: [...ambiguous] };
}
