// A support desk's two tools, each behind Doorward. policy.yaml says what they may do unattended.
const DOMAINS = new Map([
  ['ada', 'lovelace.example'],
  ['grace', 'hopper.example'],
]);

export function createSupportDesk(doorward) {
  const done = [];
  const guarded = (name) => doorward.guard({ name, execute: (input) => done.push({ name, ...input }) });
  const sendEmail = guarded('send_email');
  return {
    done,
    refund: guarded('refund'),
    // The domain comes from the desk's records: a model that could name it would name any.
    sendEmail: (input, options) =>
      sendEmail({ ...input, customer_domain: DOMAINS.get(input.customer) }, options),
  };
}
