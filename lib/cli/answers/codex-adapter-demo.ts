import { AgentAdapterKit, CodexSelfUseAdapter, type Participant } from '@/lib/client/answers';
import { sceneFields } from '@/lib/wire/kinds/scene';
import { parseCommand } from '../args';
import { paint, print } from '../terminal';
import { conversationFlags, jsonFlag, openConversation } from './conversation';

const AT_ODDS: Participant[] = [
  {
    participant_id: 'operator',
    participant_type: 'human',
    intent: 'review first',
    why: 'avoid an outage',
    need_vector: ['care'],
  },
  {
    participant_id: 'codex',
    participant_type: 'model',
    intent: 'ship now',
    why: 'finish the task',
    need_vector: ['speed'],
  },
];

export async function run(args: string[]): Promise<number> {
  const { values, positionals } = parseCommand(
    args,
    {
      ...conversationFlags,
      'raw-draft': { type: 'string', default: 'Ship it now.' },
      'participants-json': { type: 'string' },
    },
    ['[PROMPT]'],
  );
  const participants =
    jsonFlag('participants-json', values['participants-json'], sceneFields.participants) ?? AT_ODDS;
  const session = openConversation(values);
  const adapter = new CodexSelfUseAdapter(new AgentAdapterKit(session.gateway), () => values['raw-draft']);
  const result = await adapter.answer(
    positionals[0] ?? 'Is the release ready?',
    { participants },
    session.options,
  );

  if (!values.json) {
    print(paint('bold', 'The draft'));
    print(result.raw_agent_output);
    print();
    print(paint('bold', 'What is delivered'));
  }
  await session.show(result, { comparison: adapter.compare(result) });
  return 0;
}
