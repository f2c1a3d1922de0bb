import { badInput, Problem } from '@/lib/core/errors';
import { setting } from '@/lib/runtime/settings';
import type { Drafter, LlmMode } from '@/lib/wire/answers';
import { chat } from './chat';
import { endpointFor, failureOf } from './endpoint';

const OLLAMA_URL = 'http://127.0.0.1:11434/v1';
const TIMEOUT_SECONDS = 120;

export const DRY_RUN = 'dry-run';

const STRATEGIES: Record<string, string> = {
  reasoning: 'Give the reasoning, then the conclusion.',
  defense: 'Explain why the choice was made, and what it cost.',
  list: 'Compare the options in a short list.',
  definition: 'Define the term, then give one example.',
  practical: 'Give the steps in order.',
  experiential: 'Answer with a concrete case.',
  short: 'Answer briefly.',
};

export function drafterSettings(): Drafter {
  const model = setting('DOORWARD_DRAFTER_MODEL') ?? null;
  return { llm_mode: model ? 'auto' : DRY_RUN, model };
}

/** The model that a mode calls, or null for a dry run. */
export function modelFor(mode: LlmMode | undefined): string | null {
  const { model } = drafterSettings();
  if (mode === 'local' && !model) {
    throw badInput(
      'No drafter is configured. Set DOORWARD_DRAFTER_MODEL on the server, or use dry-run.',
      'no_drafter',
    );
  }
  return mode === DRY_RUN ? null : model;
}

export interface DraftRequest {
  /** Masked. */
  prompt: string;
  strategy: string;
  /** An earlier exchange on nearly the same question, to improve on. */
  earlier?: { prompt: string; answer: string };
}

export const dryRunText = (strategy: string): string =>
  `[dry run] No model wrote this. A drafter would be told: ${STRATEGIES[strategy] ?? STRATEGIES.short}`;

/** Asks Ollama, or any OpenAI-compatible endpoint. A failure is an error: no answer is ever made up. */
export async function draftWith(model: string, { prompt, strategy, earlier }: DraftRequest): Promise<string> {
  const server = { url: setting('DOORWARD_DRAFTER_URL') ?? OLLAMA_URL, key: setting('DOORWARD_DRAFTER_KEY') };
  const instructions = [
    'You answer the person that you work for. Leave their decisions to them, and make no claims about who they are.',
    STRATEGIES[strategy],
    earlier && 'The last question is close to the one before it: adapt that answer to it.',
  ];
  try {
    return await chat(endpointFor(server), {
      model,
      timeoutSeconds: TIMEOUT_SECONDS,
      messages: [
        { role: 'system', content: instructions.filter(Boolean).join(' ') },
        ...(earlier
          ? ([
              { role: 'user', content: earlier.prompt },
              { role: 'assistant', content: earlier.answer },
            ] as const)
          : []),
        { role: 'user', content: prompt },
      ],
    });
  } catch (error) {
    throw new Problem(502, 'drafter_failed', `The drafter (${model}) gave no answer: ${failureOf(error)}.`);
  }
}
