import { expect, it } from 'vitest';
import { withRoute, withRulesInText, withSetting } from '@/lib/engine/policy-files/edit';
import { readPolicyText } from '@/lib/engine/policy-files/tenant';
import { call, judged } from '@/tests/support/engine';
import { EMPTY_FORM, rulesOf } from './rule-form';

it('writes a limit that holds what is over it and lets the rest through, keeping comments', () => {
  const form = { ...EMPTY_FORM, name: 'refund', sort: 'over' as const, field: 'amount', value: '500' };
  const rules = rulesOf(form, ['refund-over-500']);
  expect(rules.map(({ id }) => id)).toEqual(['refund-over-500-2', 'refund-up-to-500']);

  let text = withRulesInText('# Ours\nrouting:\n', rules);
  text = withSetting(withRoute(text, { id: 'two', quorum: 2 }), ['oversight', 'second_label_share'], 0.5);
  const { document } = readPolicyText(text);
  expect(text).toContain('# Ours');
  expect(document).toMatchObject({
    routing: { routes: [{ quorum: 2 }] },
    oversight: { second_label_share: 0.5 },
  });
  expect([500, 501].map((amount) => judged(call('refund', { amount }), document).status)).toEqual([
    'allowed',
    'held',
  ]);
});
