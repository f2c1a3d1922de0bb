// Parsing, copying or printing an object of 300,000 keys stalls a thread for most of a second each time. So the
// thread that serves calls holds a wide value packed: as the JSON that a worker made of it.

export interface Texts {
  json: string;
  canonical: string;
}

/** Registered, because Next.js loads a copy of this module for each of its layers. */
const TEXTS = Symbol.for('doorward.packed');

/** Behaves as the value itself. The first look inside unpacks it for good, which is slow but never wrong. */
export function packed(texts: Texts): object {
  const target = texts.json.startsWith('[') ? [] : {};
  let state: Texts | null = texts;
  const handler: Record<string, unknown> = {};
  for (const trap of Object.getOwnPropertyNames(Reflect)) {
    if (trap === 'getPrototypeOf') continue;
    handler[trap] = (...args: unknown[]) => {
      if (trap === 'get' && args[1] === TEXTS) return state;
      if (state) Object.assign(target, JSON.parse(state.json));
      state = null;
      return Reflect.apply(Reflect.get(Reflect, trap), undefined, args);
    };
  }
  return new Proxy(target, handler);
}

/** Undefined for an ordinary value, and null for one that has been unpacked. */
export const textsOf = (value: object): Texts | null | undefined => Reflect.get(value, TEXTS);

export const isContainer = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' &&
  value !== null &&
  (Array.isArray(value) || Object.getPrototypeOf(value) === Object.prototype);

/** `value` with whatever `swap` gives a replacement for replaced. What holds no such part is not copied. */
function swapped(value: unknown, swap: (part: unknown) => unknown): unknown {
  const replacement = swap(value);
  if (replacement !== undefined) return replacement;
  if (!isContainer(value)) return value;
  const copyOf = () => (Array.isArray(value) ? [...value] : { ...value }) as Record<string, unknown>;
  // A proxy cannot cross to another thread.
  let copy = textsOf(value) === null ? copyOf() : undefined;
  for (const key of Object.keys(value)) {
    const child = swapped(value[key], swap);
    if (child === value[key]) continue;
    copy ??= copyOf();
    copy[key] = child;
  }
  return copy ?? value;
}

/** Plain data, in which each wide part is an unguessable name, and the parts by those names. */
export interface Parcel {
  rest: unknown;
  parts: Map<string, Texts>;
}

export function parcelOf(
  value: unknown,
  textsFor: (part: object) => Texts | null | undefined = textsOf,
): Parcel {
  const parts = new Map<string, Texts>();
  const rest = swapped(value, (part) => {
    const texts = isContainer(part) && textsFor(part);
    if (!texts) return undefined;
    const name = crypto.randomUUID();
    parts.set(name, texts);
    return name;
  });
  return { rest, parts };
}

export function fromParcel({ rest, parts }: Parcel, partFrom: (texts: Texts) => unknown = packed): unknown {
  if (parts.size === 0) return rest;
  return swapped(rest, (name) => {
    const texts = typeof name === 'string' && parts.get(name);
    return texts ? partFrom(texts) : undefined;
  });
}

/** Prints a value without unpacking any of it. */
export function printed(value: unknown, form: keyof Texts, print: (plain: unknown) => string): string {
  const { rest, parts } = parcelOf(value);
  const text = print(rest);
  if (parts.size === 0) return text;
  return text.replace(/"([\da-f-]{36})"/g, (quoted, name) => parts.get(name)?.[form] ?? quoted);
}

/** `JSON.stringify`, for what may hold a packed value. */
export const jsonOf = (value: unknown): string => printed(value, 'json', JSON.stringify);
