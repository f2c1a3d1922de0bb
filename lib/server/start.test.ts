import { readFileSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { parse } from 'yaml';
import { subPathWarning } from '@/lib/runtime/settings';

test('a path in DOORWARD_URL gets a warning for the start', () => {
  vi.stubEnv('DOORWARD_URL', 'https://tools.test/doorward');
  expect(subPathWarning()).toContain('sub-path, and links go to https://tools.test.');
  vi.stubEnv('DOORWARD_URL', 'https://tools.test/');
  expect(subPathWarning()).toBeUndefined();
});

test('compose.yaml hands the server every setting in .env', () => {
  const { services } = parse(readFileSync(new URL('../../compose.yaml', import.meta.url), 'utf8'));
  expect(services.doorward.env_file).toEqual([{ path: '.env', required: false }]);
});
