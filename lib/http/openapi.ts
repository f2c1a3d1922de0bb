import { z } from 'zod';
import { publicUrl, VERSION } from '@/lib/runtime/settings';
import type { Endpoint } from './endpoint';

type Schema = Record<string, unknown>;

const problemSchema = z
  .looseObject({ type: z.string(), title: z.string(), status: z.int(), code: z.string(), detail: z.string() })
  .meta({ id: 'Problem' });

/** Converts zod schemas, and gathers the named ones among them as the document's components. */
class Components {
  readonly schemas: Record<string, Schema> = {};
  private unnamed = 0;

  convert(schema: z.ZodType, io: 'input' | 'output'): Schema {
    // Wrapped, so that a schema which refers to itself is a definition too.
    const whole = z.toJSONSchema(z.object({ it: schema }), {
      io,
      unrepresentable: 'any',
      override: this.loosen(io),
    });
    const batch = this.unnamed++;
    const nameOf = (id: string) =>
      id.startsWith('__') ? `Nested${batch}${id}` : io === 'input' ? `${id}Input` : id;
    const relink = (value: unknown): Schema =>
      JSON.parse(
        JSON.stringify(value).replace(
          /"#\/\$defs\/([^"]+)"/g,
          (_, id) => `"#/components/schemas/${nameOf(id)}"`,
        ),
      );
    for (const [id, { id: _id, ...definition }] of Object.entries(whole.$defs ?? {})) {
      this.schemas[nameOf(id)] = relink(definition);
    }
    return relink(whole.properties?.it);
  }

  /** Replies gain fields from one release to the next, and a generated client must accept that. */
  private loosen(io: string) {
    return ({ jsonSchema }: { jsonSchema: { additionalProperties?: unknown } }) => {
      if (io === 'output' && jsonSchema.additionalProperties === false)
        delete jsonSchema.additionalProperties;
    };
  }
}

function parametersOf({ path, query }: Endpoint, components: Components) {
  const inPath = [...path.matchAll(/\{(\w+)\}/g)].map(([, name]) => ({
    name,
    in: 'path',
    required: true,
    schema: { type: 'string' },
  }));
  const { properties = {}, required = [] } = (query ? components.convert(query, 'input') : {}) as {
    properties?: Schema;
    required?: string[];
  };
  const inQuery = Object.entries(properties).map(([name, schema]) => ({
    name,
    in: 'query',
    required: required.includes(name),
    schema,
  }));
  return [...inPath, ...inQuery];
}

function operationOf(endpoint: Endpoint, components: Components) {
  const { method, path, summary, access, body, reply, dialect } = endpoint;
  const content =
    typeof reply === 'string'
      ? { [reply]: {} }
      : { 'application/json': { schema: reply ? components.convert(reply, 'output') : { type: 'object' } } };
  const problem = { 'application/problem+json': { schema: components.convert(problemSchema, 'output') } };
  return {
    operationId: `${method.toLowerCase()}${path.replace(/\W+/g, '_')}`.replace(/_$/, ''),
    tags: [path.startsWith('/v1/') ? path.split('/')[2] : 'other'],
    summary,
    description: Array.isArray(access)
      ? `Needs the scope ${access.join(' or ').replace('member', 'the member role')}.`
      : undefined,
    security: access === 'public' ? [] : undefined,
    parameters: parametersOf(endpoint, components),
    requestBody: body && { content: { 'application/json': { schema: components.convert(body, 'input') } } },
    responses: {
      200: { description: 'Done', content },
      default: {
        description: 'Refused',
        content: dialect?.renderProblem ? { 'application/json': {} } : problem,
      },
    },
  };
}

export function openApiDocument(endpoints: Endpoint[]) {
  const components = new Components();
  const paths: Record<string, Record<string, unknown>> = {};
  for (const endpoint of endpoints.filter(({ method }) => method !== 'OPTIONS')) {
    const operation = operationOf(endpoint, components);
    paths[endpoint.path] = { ...paths[endpoint.path], [endpoint.method.toLowerCase()]: operation };
  }
  return {
    openapi: '3.1.0',
    info: { title: 'Doorward', version: VERSION, license: { name: 'MIT', identifier: 'MIT' } },
    servers: [{ url: publicUrl() }],
    security: [{ bearer: [] }, { apiKey: [] }],
    paths,
    components: {
      schemas: components.schemas,
      securitySchemes: {
        bearer: { type: 'http', scheme: 'bearer' },
        apiKey: { type: 'apiKey', in: 'header', name: 'X-API-Key' },
      },
    },
  };
}
