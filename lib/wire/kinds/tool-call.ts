import { z } from 'zod';
import { ENVIRONMENTS } from '@/lib/core/vocabulary';
import { surveySchema } from '../survey';
import { commonFields, jsonObject } from './common';

/** What the agent's machine reports about itself. */
const toolContextSchema = z.object({
  client: z.string().optional().describe('`claude`, `codex`, `goose`, `mcp-proxy`, …'),
  server: z.string().max(256).optional().describe("The MCP server, where the tool's name does not give it"),
  machine: z.string().optional().describe("The host's name"),
  hook_version: z.string().optional().describe("Doorward's version on that machine"),
  home: z.string().optional(),
  tmp: z.string().optional(),
  repo: z
    .object({
      root: z.string().optional(),
      branch: z.string().optional(),
      dirty: z.boolean().optional(),
      changed_files: z.array(z.string()).optional(),
    })
    .optional(),
  environment: z.enum(ENVIRONMENTS).optional(),
  plan: z.string().optional(),
  recent: z.array(z.string()).optional().describe('One line for each of the last few actions'),
  guard_paths: z.array(z.string()).optional().describe("Further places that hold Doorward's keys or data"),
  hook_files: z.array(z.string()).max(100).optional().describe('Further files that can switch the hooks off'),
  local_policy: jsonObject.optional().describe('User and repository policy; it can only tighten'),
  hints: z
    .object({ destructive: z.boolean().optional(), open_world: z.boolean().optional() })
    .optional()
    .describe("A tool's own account of itself; it can only tighten"),
  survey: surveySchema.optional().describe('What the hook found on the machine'),
  adapter_id: z.string().optional().describe('The registered runtime adapter that the call comes through'),
});
export type ToolContext = z.infer<typeof toolContextSchema>;

export const toolCallSchema = z
  .object({
    kind: z.literal('tool_call'),
    tool: z.string().min(1).max(256),
    input: jsonObject,
    cwd: z.string().max(4096).optional(),
    context: toolContextSchema.optional(),
    ...commonFields,
  })
  .meta({ id: 'ToolCall' });
export type ToolCall = z.infer<typeof toolCallSchema>;
