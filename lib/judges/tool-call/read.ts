import type { GuardSettings, Reading } from '@/lib/policy/reading';
import type { ToolCall } from '@/lib/wire/kinds/tool-call';
import { leadsTo, sessionEnvironment, toolEnvironment } from './environment';
import { commandKeys, fieldsOf, serverOf } from './input';
import type { Inspection } from './inspection';
import { Places } from './places';
import { brief, Report } from './report';
import { judgeShellCall } from './shell-call';
import { reachOf } from './survey/sentences';
import { judgeTool } from './tools';

function summarise({ call, invocations, report, places }: Inspection): string {
  const programs = [...new Set(invocations.map(({ program }) => program))];
  if (programs.length > 0)
    return `Runs ${brief(programs.slice(0, 8).join(', '))}${programs.length > 8 ? ' and more' : ''}`;
  const { type, path } = report.effects.find((effect) => effect.path !== undefined) ?? {};
  if (path === undefined) return `Calls ${call.tool}`;
  return `${type === 'reads' ? 'Reads' : type === 'deletes' ? 'Deletes' : 'Writes'} ${brief(places.display(path))}`;
}

/** What a tool call would do, and what the built-in rules make of it. */
export function readToolCall(call: ToolCall, settings: GuardSettings, guardPaths: string[] = []): Reading {
  const environment = sessionEnvironment(call, settings);
  const inspection: Inspection = {
    call,
    settings,
    places: new Places(call, guardPaths),
    report: new Report(settings.preset),
    invocations: [],
    sessionIsProduction: environment.name === 'production',
    environment,
    routine: true,
  };
  const fields = fieldsOf(call.input);
  if (reachOf(call.context?.survey) === 'production') leadsTo(inspection, 'production');
  leadsTo(inspection, toolEnvironment(call, fields));
  const keys = commandKeys(call);
  const commands = fields.filter(({ pointer }) => keys.includes(pointer.split('/', 3)[2] ?? ''));
  const { tool_class, known } =
    commands.length > 0
      ? { tool_class: judgeShellCall(inspection, commands), known: true }
      : judgeTool(inspection, fields);

  const { effects, findings, matches } = inspection.report;
  return {
    tool_class,
    workspace: inspection.places.workspace,
    invocations: inspection.invocations,
    effects,
    findings,
    matches,
    routine: inspection.routine && known && findings.length === 0,
    unknown_tool: !known && findings.length === 0,
    environment: inspection.environment,
    server: serverOf(call),
    summary: summarise(inspection),
  };
}
