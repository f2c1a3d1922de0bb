import { Ajv, type ErrorObject, type Options, type ValidateFunction } from 'ajv';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { fullFormats } from 'ajv-formats/dist/formats.js';
import canonicalize from 'canonicalize';
import { LRUCache } from 'lru-cache';
import { RE2JS } from 're2js';
import { messageOf } from '@/lib/core/errors';
import { isRecord, type Json, type JsonObject } from '@/lib/core/json';

export type JsonSchema = JsonObject | boolean;
export interface Fault {
  /** A JSON pointer into the value. */
  pointer: string;
  /** Names the field and the rule that it breaks, never the value. */
  message: string;
}

const MAX_SCHEMA_LENGTH = 65_536;
/** References can multiply the work, so each one followed is counted. */
const MAX_REFERENCES_FOLLOWED = 1_000_000;
const COUNT_KEYWORD = 'doorwardCount';
const MAX_FORMATTED_LENGTH = 2048;
const FORMATS = 'date time date-time duration email hostname ipv4 ipv6 uri uuid'.split(' ');
const REFERENCES = ['$ref', '$dynamicRef', '$recursiveRef'];
const DATA_KEYWORDS = new Set(['const', 'default', 'enum', 'examples']);
const MAP_KEYWORDS = new Set(
  '$defs definitions dependencies dependentSchemas patternProperties properties'.split(' '),
);

function linearPattern(pattern: string) {
  try {
    const compiled = RE2JS.compile(RE2JS.translateRegExp(pattern));
    // Ajv tells patterns apart by their string form.
    return { test: (text: string) => compiled.test(text), toString: () => pattern };
  } catch (error) {
    throw new Error(`the pattern ${JSON.stringify(pattern)} is not in RE2's syntax (${messageOf(error)})`);
  }
}

function boundedFormat(name: string): (text: string) => boolean {
  const format: unknown = fullFormats[name as keyof typeof fullFormats];
  const check = (isRecord(format) && 'validate' in format ? format.validate : format) as
    | RegExp
    | ((text: string) => boolean);
  return (text) =>
    text.length <= MAX_FORMATTED_LENGTH && (check instanceof RegExp ? check.test(text) : check(text));
}

const OPTIONS: Options = {
  strict: false,
  logger: false,
  ownProperties: true,
  multipleOfPrecision: 9,
  formats: Object.fromEntries(FORMATS.map((name) => [name, boundedFormat(name)])),
  code: { regExp: Object.assign(linearPattern, { code: 'linearPattern' }) },
};

let referencesLeft = 0;

/** A copy with a counter beside each reference. Throws on a reference that leaves the schema. */
function counted(schema: Json): Json {
  if (Array.isArray(schema)) return schema.map(counted);
  if (!isRecord(schema)) return schema;
  const entries = Object.entries(schema).map(([key, value]): [string, Json] => {
    if (DATA_KEYWORDS.has(key)) return [key, value];
    if (!MAP_KEYWORDS.has(key) || !isRecord(value)) return [key, counted(value)];
    return [key, Object.fromEntries(Object.entries(value).map(([name, inner]) => [name, counted(inner)]))];
  });
  for (const keyword of REFERENCES) {
    const target = schema[keyword];
    if (typeof target !== 'string') continue;
    if (!target.startsWith('#')) {
      throw new Error(`the remote ${keyword} ${JSON.stringify(target)} is not fetched; put it under $defs`);
    }
    entries.push([COUNT_KEYWORD, true]);
  }
  if (schema.$async) throw new Error('$async is not supported');
  return Object.fromEntries(entries);
}

type Dialect = typeof Ajv | typeof Ajv2020;
const metaCheckers = new Map<Dialect, Ajv | Ajv2020>();

function metaFault(dialect: Dialect, schema: JsonObject): string | undefined {
  const checker = metaCheckers.get(dialect) ?? new dialect({ strict: false, logger: false });
  metaCheckers.set(dialect, checker);
  if (checker.validateSchema(schema)) return undefined;
  const [error] = checker.errors ?? [];
  return error ? faultOf(error, 'schema').message : 'it is not a JSON Schema';
}

function compile(given: JsonSchema): ValidateFunction {
  const { $schema, ...schema } = typeof given === 'boolean' ? { $schema: '', allOf: [given] } : given;
  const local = counted(schema) as JsonObject;
  const dialects: Dialect[] = /draft-0\d/.test(String($schema)) ? [Ajv] : [Ajv2020, Ajv];
  const dialect = dialects.find((candidate) => metaFault(candidate, schema) === undefined);
  if (!dialect) throw new Error(metaFault(dialects[0] ?? Ajv, schema));
  // An instance for each schema, so that one app's `$id` never meets another's.
  const ajv = new dialect({ ...OPTIONS, meta: false, validateSchema: false });
  ajv.addKeyword({
    keyword: COUNT_KEYWORD,
    before: '$ref',
    validate: () => {
      if (referencesLeft-- === 0) throw new RangeError('too many references');
      return true;
    },
  });
  // Ajv's own compares every pair of items.
  ajv.removeKeyword('uniqueItems').addKeyword({
    keyword: 'uniqueItems',
    type: 'array',
    error: { message: 'must not have duplicate items' },
    errors: false,
    validate: (unique: boolean, items: Json[]) =>
      !unique || new Set(items.map((item) => canonicalize(item))).size === items.length,
  });
  return ajv.compile(local);
}

const compiled = new LRUCache<string, ValidateFunction>({ max: 2000 });

function validatorOf(schema: JsonSchema): ValidateFunction {
  const text = JSON.stringify(schema);
  if (text.length > MAX_SCHEMA_LENGTH) throw new Error(`it is over ${MAX_SCHEMA_LENGTH} characters long`);
  const validate = compiled.get(text) ?? compile(schema);
  compiled.set(text, validate);
  referencesLeft = MAX_REFERENCES_FOLLOWED;
  return validate;
}

function faultOf({ instancePath, keyword, params, message }: ErrorObject, root: string): Fault {
  const field = [root, ...instancePath.split('/').slice(1)]
    .map((part) => part.replaceAll('~1', '/').replaceAll('~0', '~'))
    .join('.');
  const extra: unknown = params.additionalProperty ?? params.unevaluatedProperty;
  const said = (text: string) => ({ pointer: instancePath, message: text });
  if (keyword === 'required') return said(`${field}.${params.missingProperty} is required`);
  if (extra !== undefined) return said(`${field}.${extra} is not a known field`);
  if (keyword === 'enum') return said(`${field} must be one of ${JSON.stringify(params.allowedValues)}`);
  return said(`${field} ${message}`);
}

const ENDLESS = 'its references loop, or take too long to follow';

/** Why the schema cannot be used, if it cannot. */
export function schemaFault(schema: JsonSchema): string | undefined {
  try {
    validatorOf(schema)({});
    return undefined;
  } catch (error) {
    return error instanceof RangeError ? ENDLESS : messageOf(error);
  }
}

/** The first way in which `value`, called `root` in the message, breaks the schema. */
export function valueFault(schema: JsonSchema, value: Json, root: string): Fault | undefined {
  try {
    const validate = validatorOf(schema);
    if (validate(value)) return undefined;
    // The last error is the outermost: for `anyOf` it speaks of all the branches.
    const error = validate.errors?.at(-1);
    return error ? faultOf(error, root) : { pointer: '', message: `${root} is not valid` };
  } catch (error) {
    const cause = error instanceof RangeError ? ENDLESS : messageOf(error);
    return { pointer: '', message: `${root} cannot be checked against its schema: ${cause}` };
  }
}
