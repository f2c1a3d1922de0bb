import { expectAccessibleAtBothWidths } from './support/axe';
import { expect, test } from './support/fixtures';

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
