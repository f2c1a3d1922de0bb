// Puts an agent behind the kit. Its second answer would write to the operator's profile, so it is held.
//   DOORWARD_TOKEN=<a request key> node examples/answers/agent-adapter-kit.mjs [--wait]
import { AgentAdapterKit, ExternalAgentGateway } from 'doorward';

const gateway = new ExternalAgentGateway({
  onHold: ({ url }) => console.log(`Waiting for a person at ${url}`),
});
const kit = new AgentAdapterKit(gateway, { agent_id: 'notes-agent' });

// Any function from a request to text will do. A real agent would call its model here.
const agent = async ({ prompt }) =>
  /short/.test(prompt) ? 'Preference noted: short answers.' : 'Two meetings today.';

const plain = await kit.run('What is on today?', agent);
console.log(`[${plain.gateway_mode}] ${plain.final_output}`);

const prompt = 'Keep it short from now on, please.';
const metadata = {
  operator_profile_update: true,
  memory_key: 'answer_length',
  memory_value: 'prefers short answers',
  conversation_excerpt: prompt,
};
const noted = await kit.run({ prompt, metadata }, agent, { wait: process.argv.includes('--wait') });
console.log(`[${noted.gateway_mode}] ${noted.final_output}`);
console.log(`Profile write: ${noted.operator_profile_write_decision.decision}`);

const { valid } = await gateway.verifyEvidence(noted.action_evidence_gate.evidence_artifact);
console.log(`The evidence artifact ${valid ? 'verifies' : 'does not verify'}.`);
