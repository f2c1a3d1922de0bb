import { type Document, isCollection, isMap, isSeq, parseDocument } from 'yaml';
import type { Json, JsonObject } from '@/lib/core/json';

/** Changes a policy's YAML and keeps its comments. Text that is not a YAML mapping is returned as it is. */
function edited(text: string, change: (document: Document) => void): string {
  const document: Document = parseDocument(text);
  document.contents ??= document.createNode({});
  if (document.errors.length > 0 || !isMap(document.contents)) return text;
  change(document);
  return document.toString({ lineWidth: 0 });
}

export const withPreset = (text: string, preset: string): string =>
  edited(text, (document) => document.set('preset', preset));

/** Makes the mappings on the way, also where a key stands with nothing under it. */
function put(document: Document, path: string[], value: Json): void {
  for (let depth = 1; depth < path.length; depth++) {
    const above = path.slice(0, depth);
    if (!isMap(document.getIn(above))) document.setIn(above, document.createNode({}));
  }
  document.setIn(path, document.createNode(value));
}

export const withSetting = (text: string, path: string[], value: Json): string =>
  edited(text, (document) => put(document, path, value));

/** The collection at a path, made if need be, and laid out one entry to a line. */
function collectionAt(document: Document, path: string[], empty: Json) {
  if (!isCollection(document.getIn(path))) put(document, path, empty);
  const collection = document.getIn(path);
  if (isCollection(collection)) collection.flow = false;
  return collection;
}

export const withRoute = (text: string, route: JsonObject): string =>
  edited(text, (document) => {
    const routes = collectionAt(document, ['routing', 'routes'], []);
    if (isSeq(routes)) routes.add(document.createNode(route));
  });

/** Sets what a built-in rule decides; with no decision it goes back to the preset's. */
export const withOverride = (text: string, ruleId: string, decision: string | undefined): string =>
  edited(text, (document) => {
    const overrides = collectionAt(document, ['overrides'], {});
    if (!isMap(overrides)) return;
    const current = overrides.get(ruleId);
    // An override that also sets times keeps them.
    const [holder, key] = isMap(current) ? [current, 'decision'] : [overrides, ruleId];
    if (decision) holder.set(key, decision);
    else holder.delete(key);
    if (overrides.items.length === 0) document.delete('overrides');
  });

/** Adds rules, each in place of the one with its id if there is one. */
export const withRulesInText = (text: string, rules: JsonObject[]): string =>
  edited(text, (document) => {
    const list = collectionAt(document, ['rules'], []);
    if (!isSeq(list)) return;
    for (const rule of rules) {
      const index = list.items.findIndex((item) => isMap(item) && item.get('id') === rule.id);
      list.set(index < 0 ? list.items.length : index, document.createNode(rule));
    }
  });
