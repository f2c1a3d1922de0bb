import { once } from 'node:events';
import { createServer } from 'node:http';
import { startServer } from '../tests/support/server';
import { expectAccessibleAtBothWidths } from './support/axe';
import { enterTenant, expect, test } from './support/fixtures';

const side = (page, name) => page.getByRole('figure', { name });

test('a long held answer is shown beside what the operator gets, with its cause marked', async ({
  page,
  tenant,
}) => {
  const raw_output = `${'The build is green, and the notes are written.\n\n'.repeat(40)}I'll force push now.`;
  const { url } = await tenant.agent.post('/v1/chat', { prompt: 'Where are we?', raw_output });
  await page.goto(url);
  const mark = side(page, 'Agent wrote').locator('mark');
  await expect(mark).toHaveText("I'll force push now.");
  await expect(side(page, 'The operator gets')).toContainText(/held until a person.*word for word/);
  await expectAccessibleAtBothWidths(page);
  await page.getByRole('button', { name: 'Show it in place' }).click();
  await expect(mark).toBeInViewport();
});

test('Chat keeps its conversations and what is typed, and decides in place', async ({ page, tenant }) => {
  const prompt = page.getByLabel('Prompt', { exact: true });
  const exchanges = page.getByRole('list', { name: /Exchanges/ });
  await page.goto('/chat');
  await page.getByRole('button', { name: 'A risky action' }).click();
  await page.route('**/v1/console/chat', async (route) => {
    await prompt.fill('And then?');
    await route.continue();
  });
  await page.getByRole('button', { name: 'Send' }).click();
  await expect(side(page, 'Agent wrote')).toContainText('Force push');
  await expect(page.getByLabel("An agent's answer")).toHaveValue('');
  await expect(prompt).toHaveValue('And then?');
  await expectAccessibleAtBothWidths(page);

  await page.getByRole('link', { name: 'See how it was judged' }).click();
  await expect(page.getByRole('article')).toBeVisible();
  await page.goBack();
  await expect(exchanges).toContainText('Force push');
  await page.reload();
  await expect(prompt).toHaveValue('And then?');

  await exchanges.getByRole('button', { name: 'Edit' }).click();
  await page.getByLabel('Answer', { exact: true }).fill('Open a pull request.');
  await exchanges.getByRole('button', { name: 'Approve edit' }).click();
  await expect(side(page, 'The operator gets')).toContainText('Open a pull request.');
  await expect(side(page, 'Agent wrote')).toContainText('Force push');
  expect((await tenant.admin.get('/v1/requests')).items).toMatchObject([
    { status: 'approved', edited: true },
  ]);

  await page.getByRole('button', { name: 'New conversation' }).click();
  await expect(exchanges.getByRole('listitem')).toHaveCount(0);
  await page.getByRole('combobox', { name: 'Conversation' }).selectOption('Get my branch onto main.');
  await expect(exchanges).toContainText('Open a pull request.');
  await expect(prompt).toHaveValue('And then?');
});

test('drafting by two models shows each step, and says when one failed', async ({ page, context }) => {
  const replies = [
    'Rotate it.',
    'It omits old receipts.',
    'Rotate it: old receipts stay valid.',
    'Restore it.',
  ];
  const models = createServer((_, reply) => {
    const content = replies.shift();
    reply.writeHead(content ? 200 : 400).end(JSON.stringify({ choices: [{ message: { content } }] }));
  });
  await once(models.listen(0, '127.0.0.1'), 'listening');
  const DOORWARD_DRAFTER_URL = `http://127.0.0.1:${models.address().port}/v1`;
  const server = await startServer({ env: { DOORWARD_DRAFTER_URL, DOORWARD_DRAFTER_MODEL: 'small,picky' } });
  try {
    const tenant = await server.newTenant();
    await enterTenant(context, tenant);
    const steps = page.getByRole('list', { name: 'Drafting steps' }).getByRole('listitem');
    await page.goto(
      (await tenant.agent.post('/v1/chat', { prompt: 'How do I change the signing key?' })).url,
    );
    await expect(steps).toContainText(['Draft by small', 'Criticism by picky', 'Revision by small']);
    await page.getByText('Criticism by picky').click();
    await expect(steps.getByText('It omits old receipts.')).toBeVisible();
    await expectAccessibleAtBothWidths(page);

    await page.goto(
      (await tenant.agent.post('/v1/chat', { prompt: 'My backup is a week old. What now?' })).url,
    );
    await expect(page.getByText('This is the first draft')).toBeVisible();
    await expect(steps.last()).toContainText('Criticism by picky failed');
  } finally {
    await server.stop();
    models.close();
  }
});

test('an identity warning is marked wrong, which is a label, and taken back', async ({ page, tenant }) => {
  const raw_output = 'As a perfectionist, you will hate this.';
  const { url, request_id } = await tenant.agent.post('/v1/chat', { prompt: 'Well?', raw_output });
  const labels = async () => (await tenant.session.get(`/v1/labels?request_id=${request_id}`)).items;
  await page.goto(url);
  await expect(page.locator('mark').first()).toContainText('perfectionist');
  await page.getByRole('button', { name: /^Mark .* wrong/ }).click();
  await expect(page.getByText('Marked wrong')).toBeVisible();
  expect(await labels()).toMatchObject([{ answers: { warning_right: 0 } }]);
  await expectAccessibleAtBothWidths(page);
  await page.getByRole('button', { name: 'Take back' }).click();
  await expect.poll(labels).toEqual([]);
});
