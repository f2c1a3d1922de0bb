import { setTimeout as pause } from 'node:timers/promises';
import type { Page } from 'playwright-core';
import { createAgentGateway } from '@/lib/client/apps/gateway';
import { messageOf } from '@/lib/core/errors';
import { checkCondition } from '@/lib/frames/conditions';
import type { FrameInput } from '@/lib/wire/frames';
import { DEFAULT_APP } from '@/lib/wire/kinds/app-action';
import { parseCommand } from '../../args';
import { type Connection, connectionFlags, connectionFrom } from '../../connection';
import { UsageError } from '../../errors';
import { readInput } from '../../files';
import { oneLine, print, warn } from '../../terminal';
import { act, openPage, viewOf } from './browser';
import { type Declaration, parseDeclaration } from './declaration';
import { pageFrame } from './page-frame';

const LOOK_EVERY_MS = 500;
const SETTLE_STEP_MS = 150;
const SETTLE_STEPS = 40;

async function serve(
  page: Page,
  origin: string,
  declared: Declaration,
  connection: Connection & { app: string },
) {
  const warned = new Set<string>();
  let published = '';
  let acting = false;

  async function look(): Promise<FrameInput> {
    const { frame, ambiguous } = pageFrame(await viewOf(page, origin), declared);
    for (const locator of ambiguous.filter((each) => !warned.has(each))) {
      warned.add(locator);
      warn(`Several elements are ${locator}, so none of them is used.`);
    }
    return frame;
  }
  function publish(frame: FrameInput, always = false): void {
    const text = JSON.stringify(frame);
    if (always || text !== published) gateway.publish(frame);
    published = text;
  }

  /** The page once it is still and its postconditions hold, or as it is when patience ends. */
  async function settled(holds: (frame: FrameInput) => boolean): Promise<FrameInput | undefined> {
    let last: FrameInput | undefined;
    for (let step = 0; step < SETTLE_STEPS; step++) {
      await pause(SETTLE_STEP_MS);
      const frame = await look().catch(() => undefined);
      if (frame && JSON.stringify(frame) === JSON.stringify(last) && holds(frame)) break;
      last = frame;
    }
    return last;
  }

  const gateway = createAgentGateway({
    ...connection,
    refresh: async () => publish(await look()),
    async execute({ target, request: { input } }) {
      const action = declared.actions.find(({ id }) => id === target.id);
      if (!action) throw new Error(`${target.id} is not declared.`);
      acting = true;
      try {
        await act(page, action, input);
        const after = await settled(({ state }) =>
          (action.postconditions ?? []).every(
            (each) => checkCondition(each, { state, input }).result !== 'failed',
          ),
        );
        if (after) publish(after, true);
      } catch (error) {
        // Playwright's call log, after the first line, quotes what was typed.
        throw new Error(messageOf(error).split('\n')[0]);
      } finally {
        acting = false;
      }
    },
    onActionResult: ({ actionId, status, reason }) =>
      print(oneLine(`${actionId}: ${status}${status === 'failed' ? ` (${reason})` : ''}`)),
    onError: (error) => warn(messageOf(error)),
  });

  const stop = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => stop.abort());
  try {
    publish(await look());
    await gateway.flush();
    const offered = gateway.listActions().map(({ id }) => id);
    print(
      `Publishing ${origin} as the app ${connection.app}. On this page: ${offered.join(', ') || 'no action'}.`,
    );
    while (!stop.signal.aborted) {
      await pause(LOOK_EVERY_MS);
      if (page.isClosed()) throw new Error('The browser was closed.');
      // A look fails while the page navigates; the next one sees the new page.
      const frame = acting ? undefined : await look().catch(() => undefined);
      if (frame && !acting) publish(frame);
    }
  } finally {
    await gateway.close();
  }
}

export async function run(args: string[]): Promise<number> {
  const text = { type: 'string' } as const;
  const flags = {
    actions: text,
    app: text,
    browser: text,
    'storage-state': text,
    headed: { type: 'boolean' },
  } as const;
  const { values, positionals } = parseCommand(args, { ...flags, ...connectionFlags }, ['URL']);
  const [address = ''] = positionals;
  if (!URL.canParse(address) || !/^https?:/i.test(address)) {
    throw new UsageError(`The app's address must start with http:// or https://, not "${address}".`);
  }
  if (!values.actions)
    throw new UsageError('--actions FILE is missing: it declares what an agent may request.');
  const declared = parseDeclaration(await readInput(values.actions), values.actions);
  const connection = connectionFrom({ token: process.env.DOORWARD_APP_TOKEN || undefined, ...values });

  const { browser, page } = await openPage({
    browser: values.browser ?? (process.env.DOORWARD_BROWSER || undefined),
    headed: values.headed,
    storageState: values['storage-state'],
  });
  try {
    await page.goto(address, { timeout: 60_000 });
    const app = values.app ?? declared.app ?? DEFAULT_APP;
    await serve(page, new URL(address).origin, declared, { ...connection, app });
  } finally {
    await browser.close();
  }
  return 0;
}
