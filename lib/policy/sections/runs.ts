import { z } from 'zod';
import { DETECTED_CLASSES, HANDLINGS } from '@/lib/wire/redaction';

export const runsSection = z.strictObject({
  min_confidence: z.number().min(0).max(1).default(0.6).describe('Below this, a run asks what was meant'),
  intent_model: z
    .strictObject({
      model: z.string().regex(/^\w[\w.:/@-]{0,199}$/, "Expected a model's name"),
      base_url: z.url({ protocol: /^https?$/ }).optional(),
      timeout_seconds: z.number().positive().max(120).default(20),
    })
    .optional()
    .describe("An OpenAI-compatible model that picks a registered intent when the request's words do not"),
  untrusted_input: z
    .enum(['off', 'outward', 'all'])
    .default('off')
    .describe('What waits after untrusted text, in a session that no adapter governs'),
  egress_allowlist: z
    .array(z.string().toLowerCase().min(1).max(253))
    .max(1000)
    .default([])
    .describe('Hosts, or `*.example.com`, that a governed session may fetch from without waiting'),
  match_clients: z
    .boolean()
    .default(true)
    .describe('A registered adapter for Claude Code, Goose or MCP governs every call from that client'),
  bindings: z
    .array(z.strictObject({ agent: z.string().min(1), adapter_id: z.string().min(1) }))
    .max(1000)
    .default([])
    .describe('Agents, by name or id, that an adapter governs whatever they claim'),
  handlings: z
    .array(
      z.strictObject({
        policy_id: z.string().min(1),
        data_class: z.enum(DETECTED_CLASSES),
        handling: z.enum(HANDLINGS),
      }),
    )
    .max(1000)
    .default([])
    .describe("Picks another of a redaction policy's `actions` for one class of data"),
});
export type RunSettings = z.infer<typeof runsSection>;
