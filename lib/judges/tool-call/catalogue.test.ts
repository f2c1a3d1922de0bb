import { expect, test } from 'vitest';
import { isStricter } from '@/lib/core/vocabulary';
import { BUILT_IN_RULES } from '@/lib/policy/catalogue';
import { read } from '@/tests/support/guard';

const settings = { protected_paths: ['infra/**'], known_commands: ['bazel test'] };

test.each(BUILT_IN_RULES)('$id matches its examples, and decides as each preset says', (rule) => {
  expect(rule.match.length * rule.no_match.length).toBeGreaterThan(0);
  expect(isStricter(rule.balanced, rule.strict)).toBe(false);
  for (const preset of ['balanced', 'strict']) {
    for (const example of rule.match) {
      const { matches, findings } = read(example, { ...settings, preset });
      expect(
        matches.map(({ rule_id }) => rule_id),
        JSON.stringify(example),
      ).toContain(rule.id);
      expect(findings.find(({ rule_id }) => rule_id === rule.id)?.decision ?? 'ALLOW').toBe(rule[preset]);
    }
    for (const example of rule.no_match) {
      const { matches } = read(example, { ...settings, preset });
      expect(
        matches.map(({ rule_id }) => rule_id),
        JSON.stringify(example),
      ).not.toContain(rule.id);
    }
  }
});

test("every one of LGH's 21 evaluators has a rule", () => {
  expect(new Set(BUILT_IN_RULES.flatMap((rule) => rule.evaluators ?? [])).size).toBe(21);
});
