import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { root } from '@/tests/support/scratch';
import { execute, scratch, snippets } from './support/consumer';
import { awayUrl } from './support/loopback';
import { runtimeTenant } from './support/tenant';

const python = spawnSync('python3', ['-c', 'import sys; print(sys.executable)'], {
  encoding: 'utf8',
}).stdout?.trim();

// -S leaves out installed packages: the client needs none.
const run = (source: string, env: Record<string, string>) =>
  execute(python, ['-S', '-c', source], scratch(), { ...env, PYTHONPATH: join(root, 'clients/python') });

describe.skipIf(!python)('the Python client (needs python3)', () => {
  const [page] = snippets('runtimes/python.md', 'python');

  test("the page's program: approved, edited and denied", async () => {
    const tenant = await runtimeTenant();
    const outputOf = async (decision) => (await Promise.all([run(page, tenant.env), decision]))[0];
    expect(await outputOf(tenant.approveNext())).toMatch(
      /^Waiting: http\S+\nRefunded 250 on A-17\nIt left the warehouse this morning.\n$/,
    );
    expect(await outputOf(tenant.editNext({ input: { order: 'A-17', amount: 25 } }))).toContain(
      'Refunded 25 on',
    );
    const denied = await outputOf(tenant.denyNext('Not again.'));
    expect(denied).toContain('Reason: Not again.');
    expect(denied).not.toContain('Refunded');
  });

  test('an async method runs once for a call id; nothing runs with the gateway away', async () => {
    const source = `
import asyncio
from doorward import Doorward, DoorwardError, NotAllowed

class Notes:
    @Doorward().guard
    async def note(self, text, *more, loud=False, **extra):
        print(text, more, loud, extra)

asyncio.run(Notes().note("hello", 1, tag="x", _call_id="c1"))
try:
    asyncio.run(Notes().note("hello", 1, tag="x", _call_id="c1"))
except NotAllowed as refusal:
    print(refusal.code)
try:
    Doorward("${await awayUrl()}", retry_seconds=0).guard(lambda: print("ran"))()
except DoorwardError as error:
    print(error.code)
try:
    Doorward(token="wrong").guard(lambda: print("ran"))()
except DoorwardError as error:
    print(error.status)`;
    expect(await run(source, (await runtimeTenant()).env)).toBe(
      "hello (1,) False {'tag': 'x'}\nalready_ran\ngateway_away\n401\n",
    );
  });

  test('a held answer is delivered once released, and never when denied', async () => {
    const tenant = await runtimeTenant();
    const answer = (text: string) =>
      run(
        `from doorward import Doorward\nprint(Doorward().answer("Well?", "${text}", ask=True)["final_output"])`,
        tenant.env,
      );
    expect((await Promise.all([answer('All is well.'), tenant.approveNext()]))[0]).toBe('All is well.\n');
    expect((await Promise.all([answer('All is lost.'), tenant.denyNext('No.')]))[0]).not.toContain(
      'All is lost.',
    );
  });

  test('pip installs it with no index, and it asks a question', async () => {
    const [tenant, target] = [await runtimeTenant(), scratch()];
    const install = ['-m', 'pip', 'install', '--no-index', '--target', target, join(root, 'clients/python')];
    await execute(python, install, target);
    const source = 'from doorward import Doorward\nprint(Doorward().ask("Which plan?", ["basic", "pro"]))';
    const asked = execute(python, ['-S', '-c', source], target, tenant.env);
    await tenant.approve(await tenant.nextHeld(), { answer: 'pro' });
    expect(await asked).toBe('pro\n');
  });

  test("a tool gets the approver's note, which the model is not offered", async () => {
    const tenant = await runtimeTenant();
    const output = run(
      `
import inspect
from doorward import Doorward

@Doorward().guard(ask=True)
def reply(text, _note=None):
    return f"{text}: {_note}"

print(inspect.signature(reply), reply("hello"))`,
      tenant.env,
    );
    const approved = await tenant.approve(await tenant.nextHeld(), { reason: 'Be brief.' });
    expect(approved.proposal.input).toEqual({ text: 'hello' });
    expect(await output).toBe('(text) hello: Be brief.\n');
  });

  test('a run is redacted, fenced and given a receipt', async () => {
    const tenant = await runtimeTenant();
    const output = await run(
      `
from doorward import Doorward

run = Doorward().start_run("Summarise the issue from ada@example.com", intent="doorward:read_only", adapter_id="doorward-read-only")
print(run.prompt)
print(run.doorward.guard(lambda number: "It crashes.", name="get_issue", source="issue")(7))
finished = run.finish(True, "A crash.")
print(finished["result"], finished["receipt"]["status"])`,
      tenant.env,
    );
    expect(output).not.toContain('ada@example.com');
    expect(output).toMatch(/BEGIN_UNTRUSTED_TOOL_OUTPUT\n.*\nIt crashes.\nEND_UNTRUSTED_TOOL_OUTPUT/);
    expect(output).toContain('A crash. succeeded');
    const [started, step] = await tenant.requests();
    expect(step.parent_id).toBe(started.id);
  });

  test('the adapter kit routes what an agent wrote, and returns a held answer at once', async () => {
    const source = `
from doorward import AgentAdapterKit, CodexSelfUseAdapter

kit = AgentAdapterKit()
print(kit.run("Well?", lambda request: {"text": request["agent_id"]})["final_output"])
print(kit.route_raw_output({"prompt": "Well?", "ask": True}, "Maybe.")["status"])
adapter = CodexSelfUseAdapter(kit, lambda request: "All is well.")
print(adapter.compare(adapter.answer("And now?"))["changed"])`;
    expect(await run(source, (await runtimeTenant()).env)).toBe('external-agent\nheld\nFalse\n');
  });
});
