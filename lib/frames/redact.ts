import { isRecord, type Json } from '@/lib/core/json';
import { MASK, maskJson } from '@/lib/masking';
import type { Screen } from './screen';

const SECRET_FIELD_ROLES = new Set(['textbox', 'searchbox']);
const SECRET_LABEL = /pass(?:word|code|phrase)|secret|token|api.?key|\bpin\b|\bcv[cv]\b/i;

/** Hides the value of each field with one of these names, at any depth and in any letter case. */
export function hideFields<T extends Json | undefined>(value: T, fields: string[]): T {
  if (fields.length === 0) return value;
  const hidden = new Set(fields.map((field) => field.toLowerCase()));
  const walk = (inner: unknown): unknown => {
    if (Array.isArray(inner)) return inner.map(walk);
    if (!isRecord(inner)) return inner;
    return Object.fromEntries(
      Object.entries(inner).map(([key, item]) => [key, hidden.has(key.toLowerCase()) ? MASK : walk(item)]),
    );
  };
  return walk(value) as T;
}

export const redactValue = <T extends Json | undefined>(value: T, fields: string[]): T =>
  hideFields(maskJson(value), fields);

/** Masks secrets everywhere, and drops the text inside an input whose label asks for one. */
export function redactScreen(screen: Screen, fields: string[]): Screen {
  // Nodes come in document order, so an input's content is the run of deeper nodes that follows it.
  let secretDepth = Number.POSITIVE_INFINITY;
  const nodes = screen.nodes.map((node) => {
    if (node.path.length > secretDepth) return node.name === undefined ? node : { ...node, name: MASK };
    const secret = SECRET_FIELD_ROLES.has(node.role) && SECRET_LABEL.test(node.name ?? '');
    secretDepth = secret ? node.path.length : Number.POSITIVE_INFINITY;
    return node;
  });
  const { layout, redactFields, ...rest } = screen;
  const state = hideFields(screen.state, [...fields, ...(redactFields ?? [])]);
  return { ...maskJson({ ...rest, nodes, state }), layout, redactFields };
}
