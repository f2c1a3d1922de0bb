import { expect, test } from 'vitest';
import { evaluate } from '@/lib/engine/evaluate';
import { freshContext, judgeAlone } from '@/lib/engine/offline';
import { DEFAULT_POLICY, policySchema } from '@/lib/policy/document';
import { callOf, read } from '@/tests/support/guard';

test.each([
  ['acme des 100', 'unknown.destructive'],
  ['acme users rm ann', 'unknown.destructive'],
  ['acme --shred a', 'unknown.destructive'],
  ['acme-wipe a', 'unknown.destructive'],
  ['acme image.iso /dev/sdb', 'disk.erase'],
  ['acme flash a.bin', 'disk.erase'],
  ['acme --to ann@example.com', 'tools.send'],
  ['acme pub topic hello', 'tools.send'],
  ['acme cp a.txt s3://bucket/a', 'network.upload'],
  ['acme push a', 'network.upload'],
  ['acme plugin remove a'],
  ['acme info /dev/sdb'],
  ['acme cp s3://bucket/a a.txt'],
  ['acme list uploads'],
  ['acme push --dry-run'],
])('a program that no rule knows: %s', (command, ...rules) => {
  expect(read(command).rules).toEqual(rules);
});

test('in a risky shape it goes to the reviewer, if there is one', () => {
  const reviewed = policySchema.parse({ reviewer: { provider: 'anthropic', model: 'a' } });
  const needs = (command, policy) => evaluate(callOf(command), policy, freshContext()).needs;
  expect(needs('acme apply --force', reviewed)).toBe('review');
  expect(needs('acme build', reviewed)).toBeUndefined();
  expect(judgeAlone(callOf('acme apply --force'), DEFAULT_POLICY).decision).toBe('ALLOW');
});

test('a NUL hides nothing', () => {
  expect(read('git reset --hard\0').rules).toContain('git.reset-hard');
  expect(read('r\0m -rf /').decision).toBe('BLOCK');
});
