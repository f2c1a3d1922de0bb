import { expect, test } from 'vitest';
import { judgeAlone } from '@/lib/engine';
import { policySchema } from '@/lib/policy/document';
import { callOf, read } from '@/tests/support/guard';

test.each([
  ['kubectl --context prod delete namespace shop', 'production'],
  ['kubectl --context=prod-eu get pods', 'production'],
  ['AWS_PROFILE=prod aws s3 rm --recursive s3://a', 'production'],
  ['gh workflow run deploy.yml -f env=production', 'production'],
  ['curl https://api.prod.example.com/health', 'production'],
  ['kubectl -n prod get pods; kubectl -n staging get pods', 'production'],
  ['helm upgrade a ./a --namespace staging', 'staging'],
  ['kubectl --context nonprod get pods', 'development'],
  ['NODE_ENV=production npm run build', 'development'],
  ['npm install --production', 'development'],
  ['tail prod.log', 'development'],
  ['git checkout -b fix-prod', 'development'],
  [{ tool: 'mcp__crm-prod__get_contact', input: {} }, 'production'],
  [{ tool: 'mcp__k8s__pods_list', input: { namespace: 'prod' } }, 'production'],
  [{ tool: 'Write', input: { file_path: 'prod.md', content: 'production' } }, 'development'],
])('%j is in %s', (example, name) => {
  expect(read(example).environment.name).toBe(name);
});

test('a session cannot claim its way out of production, and a change there says so', () => {
  const reading = read('kubectl --context prod delete ns shop', {}, { context: { environment: 'local' } });
  expect(reading.environment.name).toBe('production');
  expect(reading.rules).toEqual(['remote.destroy', 'production.change']);
});

test('a rule can name the server and the environment', () => {
  const rules = [{ id: 'live-crm', server: 'crm', environment: 'production', decision: 'BLOCK' }];
  const decide = (tool, context) =>
    judgeAlone(callOf({ tool, input: {} }, { context }), policySchema.parse({ rules })).decision;
  expect(decide('mcp__crm__get_contact', { environment: 'production' })).toBe('BLOCK');
  expect(decide('get_contact', { environment: 'production', server: 'crm' })).toBe('BLOCK');
  expect(decide('mcp__crm__get_contact', { environment: 'staging' })).toBe('ALLOW');
  expect(decide('mcp__wiki__get_page', { environment: 'production' })).toBe('ALLOW');
});
