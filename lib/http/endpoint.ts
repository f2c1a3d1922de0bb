import type { z } from 'zod';
import type { Actor } from '@/lib/auth/actor';
import type { AuthOptions } from '@/lib/auth/authenticate';
import type { Problem } from '@/lib/core/errors';
import type { Scope } from '@/lib/core/vocabulary';

export type Method = 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE' | 'OPTIONS';

/** `public` needs no key, `anyone` needs any key or session, and a list needs one of its scopes. */
type Access = 'public' | 'anyone' | Scope[];

/** How a foreign contract departs from our own conventions. */
export interface Dialect extends AuthOptions {
  maxBodyBytes?: number;
  renderProblem?(problem: Problem): Response;
  /** Sees every reply, refusals too: the place for CORS headers. */
  decorate?(response: Response, request: Request): Promise<void> | void;
}

type ParamsOf<Path> = Path extends `${string}{${infer Name}}${infer Rest}` ? Name | ParamsOf<Rest> : never;

interface Definition<Path extends string, A extends Access, Body extends z.ZodType, Query extends z.ZodType> {
  method: Method;
  /** With parameters in braces: `/v1/requests/{id}`. */
  path: Path;
  summary: string;
  access: A;
  /** Without it the body is left unread, for the handler. */
  body?: Body;
  query?: Query;
  /** For the OpenAPI document: the reply's schema, or its media type where it is not JSON. */
  reply?: z.ZodType | `${string}/${string}`;
  dialect?: Dialect;
  /** On the path of every action, so served straight from the socket. Only for plain JSON, with no dialect. */
  direct?: true;
  /** Returns what to send as JSON, or a `Response`. */
  handle(call: {
    actor: A extends 'public' ? undefined : Actor;
    params: Record<ParamsOf<Path>, string>;
    body: z.output<Body>;
    query: z.output<Query>;
    request: Request;
  }): unknown;
}

export interface Endpoint extends Omit<Definition<string, Access, z.ZodType, z.ZodType>, 'handle'> {
  handle(call: {
    actor?: Actor;
    params: Record<string, string>;
    body: unknown;
    query: unknown;
    request: Request;
  }): unknown;
}

/** One definition gives a route its checks, its types and its entry in the OpenAPI document. */
export function endpoint<
  Path extends string,
  A extends Access,
  Body extends z.ZodType,
  Query extends z.ZodType,
>(definition: Definition<Path, A, Body, Query>): Endpoint {
  return definition as unknown as Endpoint;
}
