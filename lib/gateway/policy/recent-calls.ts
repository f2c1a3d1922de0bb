// What tools were really called with: for writing a rule, and for noticing one that names a field that no call has.
import { and, eq } from 'drizzle-orm';
import { type Actor, requireScope } from '@/lib/auth/actor';
import { isRecord, type JsonObject } from '@/lib/core/json';
import { requests } from '@/lib/db/schema/requests';
import { matchesRule } from '@/lib/engine/policy-files/examples';
import { invalidPolicy, type Policy } from '@/lib/policy/document';
import { check, type PolicyIssue } from '@/lib/policy/issues';
import { numberOf, textOfValue } from '@/lib/policy/rules/condition';
import { listOf, ruleSchema } from '@/lib/policy/rules/schema';
import { anyFits } from '@/lib/policy/rules/subject';
import { fieldsReadBy } from '@/lib/policy/warnings';
import type { ToolCall } from '@/lib/wire/kinds/tool-call';
import type { Matches, SeenTool } from '@/lib/wire/policy';
import { excerptOf } from './backtest';
import { isReal, latestPages, type Scanned, visitPage } from './scan';
import { policyAt } from './stored-policy';

const LATEST_CALLS = 1000;
const MOST_FIELDS = 100;
const MOST_SHOWN = 5;

async function visitRecent(tenantId: string, visit: (call: ToolCall, request: Required<Scanned>) => void) {
  for (const page of await latestPages(tenantId, and(isReal, eq(requests.kind, 'tool_call')), LATEST_CALLS)) {
    await visitPage(tenantId, page, ({ content, ...request }) => {
      if (content?.proposal.kind === 'tool_call') visit(content.proposal, { ...request, content });
    });
  }
}

type Fields = Map<string, SeenTool['fields'][number]>;

function noteFields(fields: Fields, value: unknown, path: string[] = []): void {
  if (Array.isArray(value) && value.length > 0) {
    for (const item of value.slice(0, 10)) noteFields(fields, item, path);
  } else if (isRecord(value) && path.length < 4) {
    for (const [key, item] of Object.entries(value).slice(0, MOST_FIELDS))
      noteFields(fields, item, [...path, key]);
  } else {
    const name = path.join('.');
    if (name.length > 100 || (fields.size >= MOST_FIELDS && !fields.has(name))) return;
    const example = textOfValue(value).slice(0, 60).toWellFormed();
    fields.set(name, { name, example, numeric: numberOf(value) !== undefined });
  }
}

async function recentTools(tenantId: string): Promise<SeenTool[]> {
  const tools = new Map<string, { calls: number; fields: Fields }>();
  await visitRecent(tenantId, ({ tool, input }) => {
    const seen = tools.get(tool) ?? { calls: 0, fields: new Map() };
    tools.set(tool, seen);
    seen.calls++;
    noteFields(seen.fields, input);
  });
  return [...tools]
    .map(([name, { calls, fields }]) => ({ name, calls, fields: [...fields.values()] }))
    .sort((a, b) => b.calls - a.calls);
}

export async function listTools(actor: Actor): Promise<SeenTool[]> {
  requireScope(actor, 'read');
  return recentTools(actor.tenantId);
}

/** A tool that has not been called yet says nothing either way. */
export async function unseenFields(tenantId: string, { rules }: Policy): Promise<PolicyIssue[]> {
  if (!rules.some((rule) => rule.tool && fieldsReadBy(rule).length > 0)) return [];
  const tools = await recentTools(tenantId);
  return rules.flatMap((rule, index) => {
    const called = tools.filter(
      ({ name }) => rule.tool && anyFits(rule.tool, [name, ...name.split('__').slice(-1)]),
    );
    const seen = [...new Set(called.flatMap(({ fields }) => fields.map(({ name }) => name)))];
    const isSeen = (field: string) => {
      const bare = `${field.replace(/^input\.|\.\d+\b/g, '')}.`;
      return seen.some((name) => `${name}.`.startsWith(bare));
    };
    return fieldsReadBy(rule)
      .filter(({ field }) => called.length > 0 && !isSeen(field))
      .map(({ key, field }) => ({
        path: ['rules', index, key],
        message: `No recent call of ${listOf(rule.tool).join(' or ')} had the field "${field}". They had: ${seen.slice(0, 20).join(', ') || 'none'}`,
      }));
  });
}

export async function findMatches(actor: Actor, written: JsonObject): Promise<Matches> {
  requireScope(actor, 'read');
  const { value: rule, issues } = check(ruleSchema, written);
  if (issues) throw invalidPolicy(issues);
  const policy = await policyAt(actor.tenantId, actor.policyVersion);
  const found: Matches = { looked_at: 0, matched: 0, latest: [] };
  await visitRecent(actor.tenantId, (call, { id, status, content: { context } }) => {
    found.looked_at++;
    if (!matchesRule(rule, call, context.agent.name, context.now, policy)) return;
    found.matched++;
    found.latest = [{ request_id: id, status, text: excerptOf(call) }, ...found.latest].slice(0, MOST_SHOWN);
  });
  return found;
}
