// What the console may call, and with what, read off the route files. Types only: none of it reaches the browser.
import type { z } from 'zod';
import type { routes } from '@/app/routes.generated';

type Routes = typeof routes;
type Method = 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';

/** The addresses that take a method, as the routes write them: `/v1/keys/{id}`. */
type Address<M extends Method> = {
  [A in keyof Routes]: [Routes[A][M]['endpoint']] extends [never] ? never : A;
}[keyof Routes];

type Filled<A> = A extends `${infer Head}{${string}}${infer Rest}` ? `${Head}${string}${Filled<Rest>}` : A;

/** Compared by segment, since a parameter holds no slash. */
type Fits<P, A> = A extends `${infer Segment}/${infer RestOfA}`
  ? P extends `${infer Given}/${infer Rest}`
    ? Given extends Filled<Segment>
      ? Fits<Rest, RestOfA>
      : false
    : false
  : P extends `${string}/${string}`
    ? false
    : P extends Filled<A>
      ? true
      : false;

type Fitting<P, A> = A extends unknown ? (Fits<P, A> extends true ? A : never) : never;
type AddressOf<M extends Method, P> = P extends keyof Routes ? P : Fitting<P, Address<M>>;
type EndpointAt<M extends Method, P> = Routes[AddressOf<M, P> & keyof Routes][M]['endpoint'];
type SchemaAt<M extends Method, P, Part extends string> =
  EndpointAt<M, P> extends infer E
    ? E extends { [_ in Part]?: infer S }
      ? Extract<S, z.ZodType>
      : never
    : never;

/** A path as the console writes it, with its parameters filled in, if some route takes it. */
export type Path<M extends Method, P extends string> = [EndpointAt<M, P>] extends [never]
  ? Address<M> & { noSuchRoute: P }
  : P;

export type Reply<M extends Method, P> = [SchemaAt<M, P, 'reply'>] extends [never]
  ? unknown
  : z.output<SchemaAt<M, P, 'reply'>>;

export type Body<M extends Method, P> = [SchemaAt<M, P, 'body'>] extends [never]
  ? undefined
  : z.input<SchemaAt<M, P, 'body'>>;

/** The body argument, which a route that needs none may leave out. */
export type BodyArgument<M extends Method, P> = [SchemaAt<M, P, 'body'>] extends [never]
  ? [body?: undefined]
  : Record<never, never> extends Body<M, P>
    ? [body?: Body<M, P>]
    : [body: Body<M, P>];

/** Names are checked. Values travel as text, often straight from the address bar, so the server checks those. */
export type Query<P> = [SchemaAt<'GET', P, 'query'>] extends [never]
  ? Record<string, never>
  : { [Name in keyof z.input<SchemaAt<'GET', P, 'query'>>]?: string | number | boolean | null };

export type Item<P> = Reply<'GET', P> extends { items: (infer T)[] } ? T : never;
