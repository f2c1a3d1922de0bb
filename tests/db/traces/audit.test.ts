import { expect, it } from 'vitest';
import { requestSchema } from '@/lib/wire/request';
import { bash, newTenant, ownerQuery, RISKY } from '../../support/app';

const linesOf = (text) => text.split('\n').filter(Boolean);

/** A record is one line, as line breaks in cells are escaped. */
function recordsOf(csv) {
  const [names, ...rows] = csv
    .trimEnd()
    .split('\r\n')
    .map((line) =>
      [...line.matchAll(/(?:^|,)(?:"((?:[^"]|"")*)"|([^,]*))/g)].map(
        ([, quoted, bare]) => bare ?? quoted.replaceAll('""', '"'),
      ),
    );
  return rows.map((cells) => Object.fromEntries(cells.map((cell, index) => [names[index], cell])));
}

it('exports every request once, newest first, across pages of any size', async () => {
  const [t, other] = [await newTenant(), await newTenant()];
  await other.submit(bash('ls'));
  const send = (n, goal) => t.submit(bash(`echo ${n}`, { goal }));
  for (const n of [1, 2, 3]) await send(n, 'word '.repeat(450_000));
  await Promise.all(Array.from({ length: 260 }, (_, n) => send(n)));

  const { text, headers } = await t.operator.send('GET', '/v1/audit/export');
  expect(headers.get('content-disposition')).toBe('attachment; filename="doorward-audit.jsonl"');
  const records = linesOf(text).map((line) => requestSchema.parse(JSON.parse(line)));
  expect(new Set(records.map(({ id }) => id)).size).toBe(263);
  expect(records).toHaveLength(263);
  expect(records.at(-1).proposal).toHaveProperty('goal.length', 2_250_000);
  const rows = recordsOf(await t.operator.get('/v1/audit/export?format=csv'));
  expect(rows.map(({ id }) => id)).toEqual(records.map(({ id }) => id));
});

it('takes the filters of the list, and holds no secret, file content or drill', async () => {
  const t = await newTenant();
  const secret = `ghp_${'a7U8d9'.repeat(6)}`;
  await t.submit(bash(`GITHUB_TOKEN=${secret} gh pr list`));
  const drill = await t.submit(bash('echo made up'));
  await ownerQuery(`update requests set origin = 'drill' where id = $1`, [drill.id]);
  const input = { file_path: '/home/dev/project/a.txt', content: 'private prose' };
  await t.submit(bash('', { tool: 'Write', input, ask: true }));
  await t.deny(await t.submit(bash(RISKY, { session_id: 's1' })), { reason: 'Not "main", ever' });

  for (const format of ['jsonl', 'csv']) {
    expect(await t.operator.get(`/v1/audit/export?format=${format}`)).not.toMatch(
      /a7U8d9|private prose|made up/,
    );
  }
  expect(recordsOf(await t.operator.get('/v1/audit/export?format=csv&status=denied&q=push'))).toMatchObject([
    { action: RISKY, agent: 'agent', session_id: 's1', votes: 'operator: deny', reason: 'Not "main", ever' },
  ]);
  expect(await t.operator.get('/v1/audit/export?kind=run')).toBe('');
  expect((await t.operator.send('GET', '/v1/audit/export?format=xls')).body.detail).toMatch(/^format: /);
  expect((await t.agent.send('GET', '/v1/audit/export')).status).toBe(403);
});

it('writes no CSV cell that a spreadsheet would evaluate', async () => {
  const t = await newTenant();
  const texts = ['=1+1', '+1', '-1', '@SUM(A1)', '\t=1', '\r\n=1', '  =1', '＝1', 'a;=1', 'a",=1', '\0=1'];
  for (const text of texts) {
    const { id } = await t.submit(bash('ls', { goal: text, session_id: text }));
    await t.agent.post(`/v1/requests/${id}/outcome`, { ok: false, exit_code: -1, summary: text });
  }
  await t.submit(bash('ls', { goal: `${'a'.repeat(32_767)}=1` }));

  const rows = recordsOf(await t.operator.get('/v1/audit/export?format=csv'));
  expect(rows).toHaveLength(texts.length + 1);
  for (const { exit_code, ...cells } of rows) {
    expect(exit_code).toMatch(/^(-1)?$/);
    for (const cell of Object.values(cells)) {
      expect(cell).not.toMatch(/(^|;)\s*[=+\-@＝]|\p{Cc}/u);
      expect(cell.length).toBeLessThan(32_767);
    }
  }
  expect(rows.at(-1)).toMatchObject({ goal: "'=1+1", session_id: "'=1+1", outcome_summary: "'=1+1" });
});
