const STORE = Symbol.for('doorward');

/**
 * State shared by the whole process. Next.js gives pages and route handlers a copy each of every module, and
 * the CLI that starts them has a third, so module variables will not do.
 */
export function singleton<T>(name: string, create: () => T): T {
  const store = globalThis as { [STORE]?: Map<string, unknown> };
  store[STORE] ??= new Map();
  if (!store[STORE].has(name)) store[STORE].set(name, create());
  return store[STORE].get(name) as T;
}
