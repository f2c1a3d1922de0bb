import { humanize, JsonView, Table, Td, Th } from '@/components/ui';
import type { Signals } from '@/lib/wire/answer-trace';
import { PHASE_WORDS } from './words';

const percent = (value: number) => `${Math.round(value * 100)}%`;

function rowsOf(signals: Signals): [layer: keyof Signals, name: string, reading: string][] {
  const intent = signals.intent.result;
  const alignment = signals.alignment.result;
  const field = signals.relational_field.result;
  const playbook = signals.playbook.result;
  const coordination = signals.coordination.result;
  const harmonic = signals.harmonic.result;
  const lesson = signals.relation_memory.result.escalated_by;
  const agreement = `${humanize(alignment.group_state)}: agreement ${percent(alignment.alignment_score)}, tension ${percent(alignment.tension_score)}`;
  return [
    ['intent', 'What was asked', `${humanize(intent.intent)}; a ${intent.strategy} answer suits it`],
    [
      'alignment',
      'Whether the parties agree',
      alignment.parties < 2 && !signals.alignment.inputs.report
        ? 'Fewer than two parties are named'
        : agreement,
    ],
    [
      'relational_field',
      'Mood of the conversation',
      `Tension ${percent(field.tension_score)}, warmth ${percent(field.alignment_score)}`,
    ],
    [
      'relational_policy',
      'Care that the mood calls for',
      humanize(signals.relational_policy.result.risk_state),
    ],
    [
      'playbook',
      'What worked before',
      playbook.strategies.map((phase) => PHASE_WORDS[phase]).join('; ') || 'Nothing approved yet',
    ],
    [
      'coordination',
      'Readiness for the answer',
      `${humanize(coordination.label)}: ${percent(coordination.readiness)}`,
    ],
    [
      'harmonic',
      'Overall balance',
      `Tension ${percent(harmonic.tension)} against stability ${percent(harmonic.stability)}`,
    ],
    [
      'relation_memory',
      'Past denials',
      lesson
        ? `Denied ${lesson.denied} times, approved ${lesson.approved}`
        : 'No pattern that people keep denying',
    ],
  ];
}

/** Each heuristic in plain words, opening onto its inputs and result. */
export function SignalTable({ signals }: { signals: Signals }) {
  return (
    <Table label="Signals">
      <thead>
        <tr>
          <Th className="w-2/5">Heuristic</Th>
          <Th>Reading</Th>
        </tr>
      </thead>
      <tbody>
        {rowsOf(signals).map(([layer, name, reading]) => (
          <tr key={layer}>
            <Td className="py-2.5 align-top text-muted">{name}</Td>
            <Td className="py-2.5">
              <details>
                <summary className="cursor-pointer">{reading}</summary>
                <div className="mt-2">
                  <JsonView bare value={signals[layer]} />
                </div>
              </details>
            </Td>
          </tr>
        ))}
      </tbody>
    </Table>
  );
}
