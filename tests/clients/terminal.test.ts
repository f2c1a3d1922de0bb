import { describe, expect, it } from 'vitest';
import { newTenant } from '../support/app';
import { codingAgentIn } from '../support/coding-agent';
import { newMachine } from '../support/machine';
import { hasTmux, startClaudeInTerminal } from './drive';

const PATIENTLY = { timeout: 50_000, interval: 300 };

async function connected() {
  const [agent, machine] = [await codingAgentIn(await newTenant()), newMachine()];
  await machine.install(agent, 'claude', { scope: '--user' });
  return { agent, machine };
}

describe.skipIf(!hasTmux)('the interactive Claude Code (needs tmux)', () => {
  it('shows what is held and its link, until a person has decided', async () => {
    const { agent, machine } = await connected();
    const { screen } = await startClaudeInTerminal(machine, 'touch held');
    const held = await agent.held();
    await expect.poll(screen, PATIENTLY).toContain(held.url);
    expect(screen()).toContain('Doorward holds this call: Creates a held file.');
    await agent.approve(held);
    await expect.poll(() => machine.has('held'), PATIENTLY).toBe(true);
    expect(screen()).not.toContain(held.url);
  });

  it.each(['manual', 'acceptEdits', 'auto'])(
    'asks in its own prompt in %s mode, and a yes is no approval',
    async (mode) => {
      const { agent, machine } = await connected();
      await agent.leaveToTerminal();
      const { screen, press } = await startClaudeInTerminal(machine, 'touch held', mode);
      await expect
        .poll(screen, PATIENTLY)
        .toMatch(/Doorward: Creates a held file\..*Do you want to proceed/s);
      expect(machine.has('held')).toBe(false);
      press('Enter');
      await expect
        .poll(() => agent.requests(), PATIENTLY)
        .toMatchObject([
          { status: 'withdrawn', handed_to_terminal: true, votes: [], outcome: { ran: true, exit_code: 0 } },
        ]);
    },
  );

  it('records that the call did not run after a no', async () => {
    const { agent, machine } = await connected();
    await agent.leaveToTerminal();
    const { screen, press } = await startClaudeInTerminal(machine, 'touch held');
    await expect.poll(screen, PATIENTLY).toContain('Do you want to proceed');
    press('Escape');
    await expect.poll(screen, PATIENTLY).toContain('Interrupted');
    press('Leave it');
    await expect.poll(screen, PATIENTLY).toContain('Leave it');
    press('Enter');
    await expect.poll(() => agent.requests(), PATIENTLY).toMatchObject([{ outcome: { ran: false } }]);
    expect(machine.has('held')).toBe(false);
  });
});
