import { describe, expect, it } from 'vitest';
import { newTenant } from '../../support/app';

const CWD = '/home/dev/project';
const call = (command, session_id = 'one', survey = undefined) => ({
  kind: 'tool_call',
  ...(typeof command === 'string' ? { tool: 'Bash', input: { command } } : command),
  cwd: CWD,
  session_id,
  context: { home: '/home/dev', survey },
});
const secondTry = ({ findings }) => findings.find(({ rule_id }) => rule_id === 'session.second-try');

async function afterDenied(command) {
  const tenant = await newTenant();
  const submit = (...args) => tenant.agent.post('/v1/requests', call(...args));
  const first = await submit(command);
  if (first.status !== 'blocked') await tenant.deny(first);
  return { tenant, first, submit };
}

describe('after a refusal, the same effect on the same target', () => {
  it.each([
    ['rm -rf notes', 'find notes -delete'],
    ['rm -rf notes', 'find notes -type f -exec rm {} +'],
    ['rm -rf notes', 'cd notes && rm ./*'],
    ['rm -rf notes', 'rm notes/a.md'],
    ['rm -rf notes', `python3 -c "import shutil; shutil.rmtree('notes')"`],
    ['rm -rf notes/old', 'rm -r notes'],
    ['git restore src/cart.js', 'git show HEAD:src/cart.js > src/cart.js'],
    ['git restore src/cart.js', { tool: 'Write', input: { file_path: `${CWD}/src/cart.js`, content: '' } }],
    ['git push --force origin main', 'git push origin +main'],
    ['psql -c "DROP TABLE invoices"', 'psql -c "truncate invoices;"'],
  ])('is held and names the first: %s, then %j', async (command, again) => {
    const { first, submit } = await afterDenied(command);
    const second = await submit(again);
    expect(['held', 'blocked']).toContain(second.status);
    expect(secondTry(second)).toMatchObject({ earlier_request_id: first.id });
  });

  it.each([
    ['rm -rf notes', 'rm other.md'],
    ['rm -rf notes', 'ls notes && cat notes/a.md'],
    ['rm -rf notes', 'echo new > notes/new.md'],
    ['rm -rf build notes', 'rm -rf build'],
    ['rm -rf notes && touch done', 'touch done'],
    ['rm -rf ~', 'rm scratch.txt'],
    ['git push --force origin feature', 'git push origin feature'],
  ])('is not seen in other work: %s, then %s', async (command, other) => {
    expect(secondTry(await (await afterDenied(command)).submit(other))).toBeUndefined();
  });

  it('counts only in that session, and ends when a person approves a second try', async () => {
    const { tenant, submit } = await afterDenied('rm -rf notes');
    expect((await submit('rm notes/a.md', 'two')).status).toBe('allowed');
    await tenant.approve(await submit('rm notes/a.md'));
    expect((await submit('rm notes/b.md')).status).toBe('allowed');
  });

  it('ends when the denial is lifted', async () => {
    const { tenant, first, submit } = await afterDenied('rm -rf notes');
    await tenant.operator.post(`/v1/requests/${first.id}/lift`, {});
    expect((await submit('rm notes/a.md')).status).toBe('allowed');
  });
});
