import { bash, expect, LATENCIES, newMember, signIn, slowDown, test } from './support/fixtures';

const button = (page, name) => page.getByRole('button', { name, exact: true });
const bar = (page) => page.getByRole('region', { name: 'Decision' });
const action = (page) => page.getByRole('article').locator('pre');
const hold = (tenant, word) => tenant.submit(bash(`echo ${word}`, { ask: true }));
const APPROVE = 'Control+Shift+Enter';

/** Two holds, with the first of the queue open and ready. `sent` gathers every decision that the page sends. */
async function openQueue(page, tenant, latency) {
  const next = await hold(tenant, 'next');
  const shown = await hold(tenant, 'shown');
  const sent = [];
  page.on('request', (call) => call.url().endsWith('/decision') && sent.push(call.postDataJSON()));
  await page.goto(shown.url);
  await expect(page.getByRole('complementary')).toContainText('echo next');
  await expect(button(page, 'Approve')).toBeEnabled();
  await slowDown(page, latency);
  return { shown, next, sent };
}

async function press(page, keys, gap = 0) {
  for (const key of keys) await page.keyboard.press(key, { delay: gap });
}

/** Keeps the next page from arriving until `act` is done, however slow this machine is at typing. */
async function whileLeaving(page, act) {
  let arrive;
  const acted = new Promise((resolve) => {
    arrive = resolve;
  });
  await page.route(/\/requests\/.*_rsc=/, (route) => acted.then(() => route.continue()));
  await act();
  arrive();
}

for (const latency of LATENCIES) {
  test.describe(`with ${latency} ms of latency`, () => {
    test('a denial typed while moving on decides neither request', async ({ page, tenant }) => {
      const { sent } = await openQueue(page, tenant, latency);
      await whileLeaving(page, async () => {
        await press(page, ['j', 'r'], 120);
        await page.keyboard.type('do');
      });
      await page.keyboard.type(' not push to that branch', { delay: 60 });
      await press(page, ['Control+Enter']);
      await expect(action(page)).toHaveText('echo next');
      await expect(page.getByLabel('Reason')).toHaveValue('');
      expect(sent).toEqual([]);
    });

    test('a request that was skipped, by key or by link, takes no decision', async ({ page, tenant }) => {
      const { sent } = await openQueue(page, tenant, latency);
      await whileLeaving(page, () => press(page, ['j', 'a', 'Control+Enter', APPROVE], 80));
      await expect(action(page)).toHaveText('echo next');
      await expect(button(page, 'Approve')).toBeEnabled();
      await whileLeaving(page, async () => {
        await page.getByRole('complementary').locator('li', { hasText: 'echo shown' }).click();
        await press(page, ['a', APPROVE], 80);
      });
      await expect(action(page)).toHaveText('echo shown');
      expect(sent).toEqual([]);
    });

    test('the rest of a reason goes nowhere once its hold is withdrawn', async ({ page, tenant }) => {
      const { shown, sent } = await openQueue(page, tenant, latency);
      await page.keyboard.type('rdo not');
      await tenant.agent.post(`/v1/requests/${shown.id}/withdraw`);
      while (await page.getByLabel('Reason').isVisible()) await page.keyboard.type('t', { delay: 60 });
      await page.keyboard.type(' just take that branch', { delay: 30 });
      await press(page, ['Control+Enter']);
      await expect(bar(page)).toContainText(/ended before you decided.*Withdrawn/);
      await expect(page).toHaveURL(shown.url);
      expect(sent).toEqual([]);
    });

    test('a denial begun during an edit stays a denial', async ({ page, tenant }) => {
      const { shown, sent } = await openQueue(page, tenant, latency);
      await press(page, ['e']);
      await page.getByLabel('Command').fill('  ');
      await expect(button(page, 'Approve')).toBeDisabled();
      await press(page, [APPROVE]);
      await page.keyboard.type('echo edited');
      await press(page, ['Tab', 'r']);
      await page.keyboard.type('not even so');
      await press(page, ['Tab', APPROVE, 'Control+Enter']);
      await expect(bar(page)).toContainText('Denied by');
      expect(sent).toEqual([{ verdict: 'deny', digest: shown.digest, reason: 'not even so' }]);
    });

    test('a denial that loses a race says so', async ({ page, tenant }) => {
      const { shown } = await openQueue(page, tenant, latency);
      await page.route('**/decision', async (route) => {
        await tenant.approve(shown);
        await route.continue();
      });
      await button(page, 'Deny').click();
      await expect(bar(page)).toContainText('Approved by operator');
      await expect(bar(page).getByRole('alert')).toContainText('Your denial was not recorded');
    });

    test('"Select all" leaves out what waits behind the pill', async ({ page, tenant }) => {
      for (const word of ['one', 'two']) await hold(tenant, word);
      await page.goto('/queue');
      await button(page, 'Select').click();
      await slowDown(page, latency);
      await hold(tenant, 'unseen');
      await expect(page.getByRole('button', { name: '1 new' })).toBeVisible();
      for (const name of ['Select all', 'Deny 2 selected', 'Deny 2 requests'])
        await button(page, name).click();
      await expect(page.getByRole('region', { name: 'Waiting' }).locator('li')).toHaveText([/echo unseen/]);
    });

    test('a looser mode is saved only once it is confirmed', async ({ page, tenant }) => {
      const mode = async () => (await tenant.agent.get('/v1/me')).agent.mode;
      await page.goto('/agents');
      await page.getByRole('radio', { name: 'Enforce' }).focus();
      await slowDown(page, latency);
      await press(page, ['ArrowDown'], 50);
      await expect(page.getByRole('dialog')).toContainText('Switch agent to shadow mode?');
      await press(page, ['Enter']);
      await expect(page.getByRole('radio', { name: 'Enforce' })).toBeChecked();
      expect(await mode()).toBe('enforce');

      await page.getByRole('radio', { name: 'Shadow' }).click();
      await button(page, 'Switch to shadow').click();
      await expect.poll(mode).toBe('shadow');
      await page.getByRole('radio', { name: 'Warn' }).click();
      await expect.poll(mode).toBe('warn');
    });
  });
}

test('Esc cancels an edit, and only the approving chord approves', async ({ page, tenant }) => {
  const { shown, sent } = await openQueue(page, tenant, 0);
  await page.keyboard.type('e && more');
  await expect(page.getByLabel('Command')).toBeFocused();
  await press(page, ['Escape']);
  await expect(action(page)).toHaveText('echo shown');
  await press(page, [APPROVE]);
  await page.keyboard.type('afine by me');
  await press(page, ['Control+Enter', 'Tab', 'Tab', 'Tab', 'Enter', 'Tab', 'Tab', 'Tab', 'Space']);
  await expect(bar(page)).toContainText('Ctrl+Shift+Enter to approve');
  expect(sent).toEqual([]);
  await press(page, [APPROVE]);
  await expect(bar(page)).toContainText('Approved by');
  expect(sent).toEqual([{ verdict: 'approve', digest: shown.digest, reason: 'fine by me' }]);
});

test('Approve can be pressed from the keyboard, by someone who is not typing', async ({ page, tenant }) => {
  await openQueue(page, tenant, 0);
  await button(page, 'Approve').press('Enter');
  await expect(bar(page)).toContainText('Approved by');
});

test('what was started lapses when a colleague edits the request', async ({ page, tenant }) => {
  await tenant.setPolicy({ routing: { routes: [{ id: 'two', quorum: 2 }] } });
  const colleague = await signIn(tenant.url, await newMember(tenant, 'operator'));
  const { shown, sent } = await openQueue(page, tenant, 0);
  await press(page, ['a']);
  const edited = { verdict: 'approve', digest: shown.digest, edit: bash('echo other') };
  await colleague.post(`/v1/requests/${shown.id}/decision`, edited);
  await expect(action(page)).toHaveText('echo other');
  await expect(button(page, 'Approve')).toBeEnabled();
  await press(page, [APPROVE]);
  await expect(bar(page)).not.toContainText('to approve');
  expect(sent).toEqual([]);
});

const PROSE = [
  'do not push to that branch',
  'a really bad idea',
  'Ask Jake, ok?',
  'edit a/b first',
  'NO! ',
  'e',
  'a',
];
const KEYS = 'j k a r e n d Tab Tab Shift+Tab Enter Space Escape Control+Enter Control+Enter ArrowDown'.split(
  ' ',
);

for (const [run, latency] of LATENCIES.entries()) {
  test(`random prose and keys approve nothing while holds come and go (${latency} ms)`, async ({
    page,
    tenant,
  }) => {
    let state = Number(process.env.SEED ?? 20_261) + 2 * run;
    const random = (below) => {
      state = (state * 48_271) % 2_147_483_647;
      return state % below;
    };
    const pick = (items) => items[random(items.length)];
    const { shown, next, sent } = await openQueue(page, tenant, latency);
    const holds = [next, shown];
    for (const [round, opener] of [...'raej'.repeat(Number(process.env.REPEATS ?? 1))].entries()) {
      // Each round starts on a live hold, or most of them would be spent on other pages.
      holds.push(await hold(tenant, `round-${round}`));
      await slowDown(page, 0);
      await page.goto(holds.at(-1).url);
      await expect(button(page, 'Approve')).toBeEnabled();
      await slowDown(page, latency);
      await press(page, [opener]);
      for (let step = 0; step < 12; step++) {
        const move = random(14);
        if (move === 0) holds.push(await hold(tenant, `step-${round}-${step}`));
        else if (move === 1)
          await tenant.agent.send('POST', `/v1/requests/${pick(holds.slice(-2)).id}/withdraw`);
        // Some prose comes first in each round, since Tab and Enter alone are a fair way to approve.
        else if (move < 6 || step === 0) await page.keyboard.type(pick(PROSE));
        else await press(page, [pick(KEYS)], random(60));
      }
      await press(page, ['Control+Enter']);
    }
    const { items } = await tenant.admin.get('/v1/requests?limit=500');
    expect(items.flatMap(({ votes }) => votes).filter(({ verdict }) => verdict === 'approve')).toEqual([]);
    // Denials did go out, so the keys were reaching live requests.
    expect(new Set(sent.map(({ verdict }) => verdict))).toEqual(new Set(['deny']));
  });
}
