// Works through a morning's tickets. What is held waits for you in the queue.
//   doorward policy apply examples/support/policy.yaml
//   DOORWARD_TOKEN=<an agent's key> node examples/support/agent.mjs
import { Doorward, NotAllowedError } from 'doorward';
import { createSupportDesk } from './desk.mjs';

const desk = createSupportDesk(new Doorward());

const tickets = [
  ['refund', { customer: 'ada', amount: 40 }],
  ['sendEmail', { customer: 'ada', to: 'ada@lovelace.example', body: 'Your refund is on its way.' }],
  ['sendEmail', { customer: 'ada', to: 'someone@elsewhere.example', body: 'Here is her order history.' }],
  ['refund', { customer: 'grace', amount: 450 }],
];

for (const [tool, input] of tickets) {
  console.log(tool, input);
  try {
    await desk[tool](input);
    console.log('  done');
  } catch (error) {
    if (!(error instanceof NotAllowedError)) throw error;
    console.log(`  not done: ${error.message}`);
  }
}
