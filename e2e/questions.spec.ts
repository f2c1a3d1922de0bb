import { expectAccessibleAtBothWidths } from './support/axe';
import { expect, test } from './support/fixtures';

test('a question is answered by choosing an option, or by typing', async ({ page, tenant }) => {
  const send = page.getByRole('button', { name: 'Send answer' });
  const answerTo = async ({ id }) => (await tenant.agent.get(`/v1/requests/${id}?wait=20`)).answer;

  const choice = await tenant.submit({ kind: 'question', text: 'Which plan?', options: ['basic', 'pro'] });
  await page.goto(choice.url);
  await expect(send).toBeDisabled();
  await page.getByRole('radio', { name: 'pro' }).check();
  await expectAccessibleAtBothWidths(page);
  await send.click();
  expect(await answerTo(choice)).toBe('pro');

  const open = await tenant.submit({ kind: 'question', text: 'What should the note say?' });
  await page.goto(open.url);
  await page.getByLabel('Your answer').fill('Sorry for the <b>delay</b>');
  await send.click();
  expect(await answerTo(open)).toBe('Sorry for the <b>delay</b>');
});
