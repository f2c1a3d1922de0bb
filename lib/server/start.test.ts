import { readFileSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { parse } from 'yaml';
import { log } from '@/lib/runtime/log';
import { start } from './start';

vi.mock('prom-client', () => ({ collectDefaultMetrics() {} }));
vi.mock('@/lib/runtime/metrics', () => ({ metrics: () => ({}) }));
vi.mock('@/lib/gateway/lifecycle', () => ({ openGateway() {} }));
vi.mock('@/lib/gateway/tasks/worker', () => ({ startWorker() {} }));

test.each([
  [
    'https://tools.test/doorward',
    [[expect.stringMatching(/sub-path, and links go to https:\/\/tools.test\.$/)]],
  ],
  ['https://tools.test/', []],
])('the start says when it ignores a path in %s', async (url, warnings) => {
  const warn = vi.spyOn(log, 'warn').mockReset().mockReturnValue();
  vi.stubEnv('DOORWARD_URL', url);
  await start();
  expect(warn.mock.calls).toEqual(warnings);
});

test('compose.yaml hands the server every setting in .env', () => {
  const { services } = parse(readFileSync(new URL('../../compose.yaml', import.meta.url), 'utf8'));
  expect(services.doorward.env_file).toEqual([{ path: '.env', required: false }]);
});
