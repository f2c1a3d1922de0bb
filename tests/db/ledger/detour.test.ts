import { expect, test, vi } from 'vitest';
import { write } from '@/lib/ledger/writer';
import { bash, newTenant } from '../../support/app';

test('a write that needs slow work lets go of the lock, and is recorded once', async () => {
  const tenant = await newTenant();
  let finish;
  const work = vi.fn(
    () =>
      new Promise((resolve) => {
        finish = resolve;
      }),
  );
  const slow = write(tenant.id, async (w) => {
    w.append({ event: 'test.slow', actorId: 'system', payload: {} });
    return w.outsideLock('key', work);
  });
  expect((await tenant.submit(bash('ls'))).status).toBe('allowed');
  finish('worked out');
  expect(await slow).toBe('worked out');
  expect(work).toHaveBeenCalledOnce();
  expect((await tenant.admin.get('/v1/ledger/export')).match(/"test\.slow"/g)).toHaveLength(1);
});

test('a write whose inputs never settle is refused with 429', async () => {
  const tenant = await newTenant();
  let runs = 0;
  const restless = write(tenant.id, async (w) => w.outsideLock(String(runs++), async () => 0));
  await expect(restless).rejects.toMatchObject({ status: 429 });
});
