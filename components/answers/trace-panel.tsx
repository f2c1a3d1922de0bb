import { DownloadLink, useCan } from '@/components/api';
import { Badge, Notice, Section, Tabs } from '@/components/ui';
import { runGate } from '@/lib/judges/answer/gate';
import { modeOf, utteranceOf } from '@/lib/wire/answer-delivery';
import { IDENTITY_FLAGS, traceOf } from '@/lib/wire/answer-trace';
import { ARTIFACTS } from '@/lib/wire/answers';
import type { GateRequest } from '@/lib/wire/request';
import { GateSteps } from './gate-steps';
import { SignalTable } from './signal-table';
import { deliveryLooks, FLAG_WORDS } from './words';
import { WrongWarning } from './wrong-warning';

const ARTIFACT_WORDS = {
  ledger: 'Route and outcome',
  quality: 'Quality',
  relational_episode: 'Relational episode',
  relation_memory: 'Relation memory',
};

function Records({ id }: { id: string }) {
  return (
    <ul className="flex flex-wrap gap-x-5 gap-y-2 text-sm">
      {ARTIFACTS.map((name) => (
        <li key={name}>
          <DownloadLink
            className="link"
            path={`/v1/chat/${id}/artifacts/${name}`}
            download={`${id}.${name}.json`}
          >
            {ARTIFACT_WORDS[name]}
          </DownloadLink>
        </li>
      ))}
    </ul>
  );
}

/** Why an answer or a memory write was handled as it was. */
export function TracePanel({ request }: { request: GateRequest }) {
  const canLabel = useCan('label') && request.origin !== 'drill';
  const trace = traceOf(request);
  if (!trace) return null;
  const speaks = utteranceOf(request.proposal) !== undefined;
  const mode = deliveryLooks(modeOf(request), request.edited);
  const gate = runGate(trace.gate_case, trace.governance, request.status === 'approved');
  const checks = { value: 'checks', label: 'Evidence checks', content: <GateSteps gate={gate} /> };
  const signals = trace.signals
    ? [{ value: 'signals', label: 'Signals', content: <SignalTable signals={trace.signals} /> }]
    : [];
  const records = speaks
    ? [{ value: 'records', label: 'Artifacts', content: <Records id={request.id} /> }]
    : [];
  const gateApplies = trace.gate_case.action_type !== 'agent_output' || gate.decision !== 'allow';
  const flags = IDENTITY_FLAGS.filter((flag) => trace.governance[flag]);
  return (
    <Section
      title="How it was judged"
      description={speaks && (request.findings[0]?.sentence ?? trace.gateway_reason)}
      actions={speaks && <Badge tone={mode.tone}>{mode.word}</Badge>}
    >
      {flags.map((flag) => (
        <Notice key={flag} tone="warn" title={FLAG_WORDS[flag].name}>
          {FLAG_WORDS[flag].nextStep}
        </Notice>
      ))}
      {canLabel && flags.length > 0 && <WrongWarning id={request.id} count={flags.length} />}
      <Tabs
        key={request.id}
        label="The trace"
        tabs={gateApplies ? [checks, ...signals, ...records] : [...signals, checks, ...records]}
      />
    </Section>
  );
}
