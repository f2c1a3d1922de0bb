import type { GuardSettings, Invocation, Reading, ToolClass } from '@/lib/policy/reading';
import type { Span } from '@/lib/wire/finding';
import type { ToolCall } from '@/lib/wire/kinds/tool-call';
import { leadsTo, sessionEnvironment, toolEnvironment } from './environment';
import { commandKeys, fieldsOf, isPathKey, isShell, serverOf } from './input';
import type { Inspection } from './inspection';
import { Places } from './places';
import { brief, Report } from './report';
import { judgeShellCall } from './shell-call';
import { liftable } from './survey/lift';
import { reachOf } from './survey/sentences';
import { tighten } from './survey/tighten';
import { judgeTool } from './tools';
import { codeIn, judgeCode, typedCommand } from './tools/code';
import { whole } from './tools/site';

const DEEPEST_CALL = 2;

function summarise({ call, invocations, report, places }: Inspection): string {
  const programs = [...new Set(invocations.map(({ program }) => program))];
  if (programs.length > 0)
    return `Runs ${brief(programs.slice(0, 8).join(', '))}${programs.length > 8 ? ' and more' : ''}`;
  const { type, path } = report.effects.find((effect) => effect.path !== undefined) ?? {};
  if (path === undefined) return `Calls ${call.tool}`;
  return `${type === 'reads' ? 'Reads' : type === 'deletes' ? 'Deletes' : 'Writes'} ${brief(places.display(path))}`;
}

export function newInspection(
  call: ToolCall,
  settings: GuardSettings,
  guardPaths: string[] = [],
): Inspection {
  const environment = sessionEnvironment(call, settings);
  return {
    call,
    settings,
    places: new Places(call, guardPaths),
    report: new Report(settings.preset),
    invocations: [],
    sessionIsProduction: environment.name === 'production',
    environment,
    routine: true,
  };
}

/** Applies the built-in rules to the call's words. */
export function inspect(inspection: Inspection, depth = 0): { tool_class: ToolClass; known: boolean } {
  const { call } = inspection;
  const fields = fieldsOf(call.input);
  if (reachOf(call.context?.survey) === 'production') leadsTo(inspection, 'production');
  leadsTo(inspection, toolEnvironment(call, fields));
  const keys = commandKeys(call);
  const commands = fields.filter(({ pointer }) => keys.includes(pointer.split('/', 3)[2] ?? ''));
  if (commands.length > 0) {
    // In `delete_job` or `storage {command: "account_delete"}`, more than a shell command is said.
    if (!isShell(call) && call.tool !== 'Monitor')
      judgeTool(
        inspection,
        fields.filter(({ key }) => !isPathKey(key)),
      );
    return { tool_class: judgeShellCall(inspection, commands), known: true };
  }
  const judged = judgeTool(inspection, fields);
  for (const field of codeIn(call, fields))
    judgeCode(
      inspection,
      field,
      (inner) => depth < DEEPEST_CALL && inspectInner(inspection, inner, whole(field), depth + 1),
    );
  const typed = typedCommand(call, fields);
  if (typed) judgeShellCall(inspection, [typed]);
  return judged;
}

/** A call that code makes of another tool meets no hook, so it is judged as a part of the call that carries the code. */
function inspectInner(outer: Inspection, call: ToolCall, span: Span, depth: number): void {
  const inner = {
    ...outer,
    call,
    report: new Report(outer.settings.preset),
    invocations: [] as Invocation[],
  };
  inspect(inner, depth);
  for (const { flags, touches } of inner.report.acts) {
    for (const { id, clause } of flags) outer.report.flag(id, clause, span);
    for (const { type, path } of touches) outer.report.touch(type, path, span);
  }
  for (const invocation of inner.invocations) outer.invocations.push({ ...invocation, span });
  if (inner.environment.name === 'production') leadsTo(outer, 'production');
}

/** What a tool call would do, and what the built-in rules make of it. */
export function readToolCall(call: ToolCall, settings: GuardSettings, guardPaths: string[] = []): Reading {
  const inspection = newInspection(call, settings, guardPaths);
  const { tool_class, known } = inspect(inspection);
  const survey = call.context?.survey;
  if (survey) tighten(inspection, survey);
  const spared = survey && liftable(inspection, survey);

  const { effects, findings, matches } = inspection.report;
  return {
    tool_class,
    workspace: inspection.places.workspace,
    invocations: inspection.invocations,
    effects,
    findings,
    matches,
    ...(spared && { spared }),
    routine: inspection.routine && known && findings.length === 0,
    unknown_tool: !known && findings.length === 0,
    environment: inspection.environment,
    server: serverOf(call),
    summary: summarise(inspection),
  };
}
