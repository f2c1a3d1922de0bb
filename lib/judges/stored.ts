// Each kind's `context.facts` and `verdict.detail`, typed as its judge declares them.
import type { JsonObject } from '@/lib/core/json';
import type { Kind } from '@/lib/wire/proposal';
import type { Judges } from '.';

export type FactsOf<K extends Kind> = NonNullable<Parameters<Judges[K]['judge']>[2]['facts']>;
export type DetailOf<K extends Kind> = NonNullable<ReturnType<Judges[K]['judge']>['detail']>;

/** Undefined once the request is erased. The caller knows its kind. */
export const storedFacts = <K extends Kind>(_kind: K, context: { facts?: JsonObject } | null) =>
  context?.facts as FactsOf<K> | undefined;

/** Undefined once the request is erased, or if its judge failed. The caller knows its kind. */
export const storedDetail = <K extends Kind>(_kind: K, judged: { detail?: JsonObject }) =>
  judged.detail as DetailOf<K> | undefined;
