import { LLM_MODES } from '@/lib/wire/answers';
import { sceneFields } from '@/lib/wire/kinds/scene';
import { oneOf, parseCommand } from '../args';
import { UsageError } from '../errors';
import { readInput } from '../files';
import { conversationFlags, jsonFlag, openConversation } from './conversation';

const text = { type: 'string' } as const;

export async function run(args: string[]): Promise<number> {
  const { values, positionals } = parseCommand(
    args,
    {
      ...conversationFlags,
      'raw-output': text,
      'agent-id': { ...text, default: 'external-agent' },
      'agent-type': { ...text, default: 'external' },
      orientation: { ...text, default: 'cli-agent-gateway' },
      'participants-json': text,
      'relational-json': text,
      'alignment-json': text,
      'metadata-json': text,
      'llm-mode': { ...text, default: 'dry-run' },
    },
    ['PROMPT'],
  );
  const request = {
    prompt: positionals[0] ?? '',
    agent_id: values['agent-id'],
    agent_type: values['agent-type'],
    orientation: values.orientation,
    llm_mode: oneOf('--llm-mode', values['llm-mode'], LLM_MODES),
    participants: jsonFlag('participants-json', values['participants-json'], sceneFields.participants),
    relational_field: jsonFlag('relational-json', values['relational-json'], sceneFields.relational_field),
    alignment_report: jsonFlag('alignment-json', values['alignment-json'], sceneFields.alignment_report),
    metadata: jsonFlag('metadata-json', values['metadata-json'], sceneFields.metadata),
  };
  const given = values['raw-output'];
  if (given === undefined)
    throw new UsageError('--raw-output is missing. To have an answer drafted, use "doorward chat".');
  const raw_output = given === '-' ? await readInput('-') : given;

  const session = openConversation(values);
  await session.show(await session.gateway.routeExternalOutput({ ...request, raw_output }, session.options));
  return 0;
}
