// What 1,000 rules cost against 10, in the engine alone: npx tsx bench/rules.ts
import { evaluate, freshContext, prepare } from '@/lib/engine';
import { parsePolicy } from '@/lib/policy/document';

const ruleOf = (n: number) =>
  [
    { command: `deploy-${n} --now *` },
    { path: `services/service-${n}/**` },
    { tool: `tool_${n}`, when: `amount > ${n}` },
    { tool: `tool_${n}`, if: `input.amount > ${n}` },
    { command: `git push * release-${n}` },
  ][n % 5];

const policyOf = (length: number) =>
  parsePolicy({
    rules: Array.from({ length }, (_, n) => ({ id: `r${n}`, decision: 'BLOCK', ...ruleOf(n) })),
  });

const files = Array.from({ length: 600 }, (_, n) => `src/file-${n}.ts`).join(' ');
const CALLS = [
  ['A usual call', 'npm test && git status', 300],
  ['One naming 600 files', `touch ${files}`, 5],
] as const;
const policies = [policyOf(10), policyOf(1000)];

for (const [name, command, repeats] of CALLS) {
  const call = { kind: 'tool_call', tool: 'Bash', input: { command }, cwd: '/home/dev/project' } as const;
  const best = policies.map(() => Number.POSITIVE_INFINITY);
  for (let round = 0; round < 9; round++) {
    for (const [index, policy] of policies.entries()) {
      const started = performance.now();
      for (let n = 0; n < repeats; n++) {
        const { proposal, context } = prepare(call, policy, freshContext());
        evaluate(proposal, policy, context);
      }
      best[index] = Math.min(best[index] ?? 0, (performance.now() - started) / repeats);
    }
  }
  const [few = 0, many = 0] = best;
  console.log(`${name}: ${few.toFixed(3)} ms, ${many.toFixed(3)} ms, ${(many / few).toFixed(2)} times`);
}
