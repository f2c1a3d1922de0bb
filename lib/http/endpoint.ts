import type { z } from 'zod';
import type { Actor, Permission } from '@/lib/auth/actor';
import type { AuthOptions } from '@/lib/auth/authenticate';
import type { Problem } from '@/lib/core/errors';

export type Method = 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE' | 'OPTIONS';

/** `public` needs no key, `anyone` needs any key or session, and a list needs one of its scopes. */
type Access = 'public' | 'anyone' | Permission[];

/** How a foreign contract departs from our own conventions. */
export interface Dialect extends AuthOptions {
  maxBodyBytes?: number;
  renderProblem?(problem: Problem): Response;
  /** Sees every reply, refusals too: the place for CORS headers. */
  decorate?(response: Response, request: Request): Promise<void> | void;
}

type ParamsOf<Path> = Path extends `${string}{${infer Name}}${infer Rest}` ? Name | ParamsOf<Rest> : never;

/** The reply's schema, or its media type where it is not JSON. */
type ReplyShape = z.ZodType | `${string}/${string}`;

/** With no schema there is nothing to check against. */
type Result<Reply> = [Reply] extends [never]
  ? unknown
  : Reply extends z.ZodType
    ? z.output<Reply> | Response
    : unknown;

interface Description<M extends Method, Path extends string, A extends Access, Body, Query, Reply> {
  method: M;
  /** The file's own address, with parameters in braces: `/v1/requests/{id}`. */
  path: Path;
  summary: string;
  access: A;
  /** Without it the body is left unread, for the handler. */
  body?: Body;
  query?: Query;
  reply?: Reply;
  dialect?: Dialect;
}

interface Call<Caller, Param extends string, Body, Query> {
  actor: Caller;
  params: Record<Param, string>;
  body: Body;
  query: Query;
  request: Request;
}

export interface Endpoint<
  M extends Method = Method,
  Path extends string = string,
  Body = z.ZodType,
  Query = z.ZodType,
  Reply = ReplyShape,
> extends Description<M, Path, Access, Body, Query, Reply> {
  handle: (call: Call<Actor | undefined, string, unknown, unknown>) => unknown;
}

/** One definition gives a route its checks, its types and its entry in the OpenAPI document. */
export function endpoint<
  M extends Method,
  Path extends string,
  A extends Access,
  Body extends z.ZodType = never,
  Query extends z.ZodType = never,
  Reply extends ReplyShape = never,
>(
  definition: Description<M, Path, A, Body, Query, Reply> & {
    /** Returns what to send as JSON, or a `Response`. */
    handle(
      call: Call<A extends 'public' ? undefined : Actor, ParamsOf<Path>, z.output<Body>, z.output<Query>>,
    ): NoInfer<Result<Reply> | Promise<Result<Reply>>>;
  },
): NoInfer<Endpoint<M, Path, Body, Query, Reply>> {
  return definition as unknown as Endpoint<M, Path, Body, Query, Reply>;
}
