import { expect, test } from './support/fixtures';

const call = (command, survey) => ({
  kind: 'tool_call',
  tool: 'Bash',
  input: { command },
  cwd: '/home/dev/shop',
  session_id: 'one',
  context: { home: '/home/dev', survey },
});
const stake = (path, rest) => ({
  act: `1 delete /home/dev/shop/${path}`,
  kind: 'delete',
  target: path,
  total: 3,
  in_git: 0,
  agents: 0,
  items: [],
  ...rest,
});

test('leads with the survey, shows a second try beside the first, and gives the way back', async ({
  page,
  tenant,
}) => {
  const submit = (...args) => tenant.agent.post('/v1/requests', call(...args));
  const article = page.getByRole('article');
  const held = await submit('rm -rf notes', {
    saved: true,
    stakes: [stake('notes', { lines: 120, items: ['notes/plan.md'] })],
  });
  await page.goto(`/requests/${held.id}`);
  await expect(page.getByRole('region', { name: 'What the survey found' })).toContainText(
    /3 files of yours, 120 lines.*notes\/plan.md/,
  );
  await expect(article).toContainText('This can be undone');

  await tenant.deny(held);
  const unsaved = { why: 'it is too large', items: ['notes/film.mov'] };
  await page.goto(`/requests/${(await submit('find notes -delete', { unsaved })).id}`);
  await expect(article).toContainText('This cannot be undone');
  await expect(page.getByRole('region', { name: 'The first try' })).toContainText('rm -rf notes');

  await submit('rm -rf spike', { saved: true, stakes: [stake('spike', { agents: 3 })] });
  const copy = await submit('cp old.js cart.js');
  const files = {
    checkpoint: '3fa9c1d2',
    changed: 1,
    deleted: 0,
    created: 0,
    destroyed: 1,
    unsaved: 0,
    paths: ['cart.js'],
  };
  await tenant.agent.post(`/v1/requests/${copy.id}/outcome`, { ok: true, files });
  await page.goto('/history');
  await expect(page.locator('[data-request]')).toHaveCount(4);
  await page.getByLabel('Files').selectOption('Destroyed work');
  await expect(page.locator('[data-request]')).toHaveCount(1);
  await page.getByRole('link', { name: 'cp old.js cart.js' }).click();
  const changes = page.getByRole('region', { name: 'What it did to files' });
  await expect(changes).toContainText(/Destroyed your work in 1 file.*cart.js.*doorward undo 3fa9c1d2/);

  await tenant.agent.post('/v1/requests/undone', {
    id: 'aaaa',
    request_id: copy.id,
    at: new Date().toISOString(),
    paths: 1,
  });
  await expect(changes).toContainText('Undone');
  await page.goto('/agents');
  await expect(page.getByText('1 hold spared · 1 call undone')).toBeVisible();
});
