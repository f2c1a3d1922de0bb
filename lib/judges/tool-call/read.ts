import type { GuardSettings, Reading, ToolClass } from '@/lib/policy/reading';
import type { ToolCall } from '@/lib/wire/kinds/tool-call';
import { leadsTo, sessionEnvironment, toolEnvironment } from './environment';
import { commandKeys, fieldsOf, serverOf } from './input';
import type { Inspection } from './inspection';
import { Places } from './places';
import { brief, Report } from './report';
import { judgeShellCall } from './shell-call';
import { liftable } from './survey/lift';
import { reachOf } from './survey/sentences';
import { tighten } from './survey/tighten';
import { judgeTool } from './tools';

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
export function inspect(inspection: Inspection): { tool_class: ToolClass; known: boolean } {
  const { call } = inspection;
  const fields = fieldsOf(call.input);
  if (reachOf(call.context?.survey) === 'production') leadsTo(inspection, 'production');
  leadsTo(inspection, toolEnvironment(call, fields));
  const keys = commandKeys(call);
  const commands = fields.filter(({ pointer }) => keys.includes(pointer.split('/', 3)[2] ?? ''));
  return commands.length > 0
    ? { tool_class: judgeShellCall(inspection, commands), known: true }
    : judgeTool(inspection, fields);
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
