import { z } from 'zod';
import type { Finding } from '@/lib/wire/finding';
import { KINDS } from '@/lib/wire/proposal';
import { environmentWord, phrase, seconds, word } from '../rules/schema';
import { anyFits } from '../rules/subject';

const oneOrMany = <T extends z.ZodType>(item: T) => z.union([item, z.array(item).min(1).max(200)]).optional();

const people = z
  .array(
    z
      .string()
      .trim()
      .toLowerCase()
      .max(254)
      .regex(
        /^(owner|role:(operator|admin)|group:[\p{L}\p{N}][\p{L}\p{N}._-]*|[^\s@]+@[^\s@]+)$/u,
        'Expected an e-mail address, owner, group:NAME, role:operator or role:admin',
      ),
  )
  .min(1)
  .max(200);

interface Terms {
  deciders?: string[];
  escalate?: { to: string[] };
  quorum: number;
  not_own: boolean;
}

/** Whether enough people are named for the quorum. A role or a group may have any number. */
export function canBeMet({ deciders, escalate, quorum, not_own }: Terms): boolean {
  const named = new Set([...(deciders ?? []), ...(escalate?.to ?? [])]);
  if (not_own) named.delete('owner');
  return !deciders || named.size >= quorum || [...named].some((name) => /^(role|group):/.test(name));
}

const routeSchema = z
  .strictObject({
    id: z.string().regex(/^\w[\w.-]{0,99}$/, 'Expected letters, digits, dots and dashes'),
    kind: oneOrMany(word(KINDS)),
    agent: oneOrMany(phrase).describe('Names of agents; `*` stands for any text, and case is ignored'),
    rule: oneOrMany(phrase).describe(
      'Ids of rules that stopped the request; `*` stands for any text, and case is ignored',
    ),
    category: oneOrMany(phrase).describe('Categories of those rules'),
    server: oneOrMany(phrase).describe('Names of MCP servers; `*` matches anything'),
    environment: oneOrMany(environmentWord),
    deciders: people.optional().describe('Absent is anyone who may approve'),
    quorum: z.int().min(1).max(10).default(1).describe('How many different people must approve'),
    not_own: z.boolean().default(false).describe("The agent's owner may deny, but not approve"),
    terminal: z
      .boolean()
      .default(false)
      .describe(
        "A hold that the agent's owner can approve alone is left to their coding client's own prompt",
      ),
    escalate: z
      .strictObject({ after_seconds: seconds, to: people })
      .optional()
      .describe('Who else is told, and may decide, once it has waited this long'),
  })
  .refine((route) => canBeMet(route), {
    path: ['deciders'],
    message: 'Nothing could be approved: fewer of those named may approve than the quorum needs',
  });
export type Route = z.infer<typeof routeSchema>;

interface Held {
  kind: string;
  agent: string;
  environment: string;
  server?: string | null;
  findings: Finding[];
}

export function routeMatches(route: Route, { kind, agent, environment, server, findings }: Held): boolean {
  const stopping = findings.filter(({ decision }) => decision !== 'ALLOW');
  return (
    anyFits(route.environment, [environment]) &&
    anyFits(route.server, server ? [server] : []) &&
    anyFits(route.kind, [kind]) &&
    anyFits(route.agent, [agent]) &&
    anyFits(
      route.rule,
      stopping.map(({ rule_id }) => rule_id),
    ) &&
    anyFits(
      route.category,
      stopping.map(({ category }) => category),
    )
  );
}

export const routingSection = z.strictObject({
  routes: z
    .array(routeSchema)
    .max(200)
    .refine((routes) => new Set(routes.map(({ id }) => id)).size === routes.length, 'Two routes have one id')
    .default([])
    .describe('Of the routes that match a held request, the highest quorum and the first deciders apply'),
});
