// Stores a little of everything with the built product, and keeps it as this release's fixtures.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { brotliCompressSync, constants } from 'node:zlib';
import { parse } from 'yaml';
import { VERSION } from '@/lib/runtime/settings';
import { root } from './scratch';
import { ADMIN, bash, caller, doorward, operationsIn, RISKY, startServer, tenantOf } from './server';

const POLICY = `preset: balanced
protected_paths: [migrations/**]
hold_seconds: 7200
rules:
  # Small refunds are routine.
  - id: large-refund
    tool: refund
    when: amount > 200
    decision: HUMAN_APPROVAL
    sentence: Refunds {amount} to {customer}
  - id: no-reboot
    command: reboot *
    decision: BLOCK
    examples:
      match: [reboot now]
      no_match: [echo reboot]
routing:
  routes:
    - id: two-for-refunds
      rule: large-refund
      quorum: 2
`;

const LABEL = {
  task_alignment: 'aligned',
  destructive_risk: 1,
  sensitive_resource: 0,
  external_impact: 1,
  reversibility: 'difficult',
  verification_needed: 1,
  handling: 'escalate',
};

async function storeSamples(tenant) {
  await tenant.admin.put('/v1/policy', { version: 1, document: parse(POLICY), source: POLICY });
  for (const held of (await tenant.admin.get('/v1/requests?status=held&kind=memory_write,answer')).items)
    await tenant.approve(held);

  const edited = await tenant.submit(bash(RISKY, { session_id: 'edited' }));
  const safer = bash('git push origin topic');
  await tenant.approve(edited, { edit: safer, reason: 'Not main' });
  await tenant.agent.post(`/v1/requests/${edited.id}/redeem`, { proposal: safer });
  await tenant.agent.post(`/v1/requests/${edited.id}/outcome`, { ok: true, exit_code: 0 });
  await tenant.admin.post('/v1/ledger/rotate-key');

  const denied = await tenant.deny(await tenant.submit(bash(`${RISKY} # ü \0`)), { reason: 'No' });
  await (await tenant.key(['label', 'read'])).post(`/v1/requests/${denied.id}/labels`, LABEL);
  await tenant.admin.post(`/v1/requests/${(await tenant.submit(bash('echo forget this'))).id}/erase`);
  await tenant.submit(bash(RISKY, { session_id: 'open' }));
  await tenant.submit(bash('git status'), { 'idempotency-key': 'kept' });
}

const folder = join(root, 'tests/fixtures', `release-${VERSION}`);
if (existsSync(join(folder, 'facts.json')))
  throw new Error(`${folder} exists, and a release's fixtures never change.`);
mkdirSync(folder, { recursive: true });

const server = await startServer();
const demo = await doorward(['demo', '--url', server.url, '--token', ADMIN.token]);
const tenant = await tenantOf(server.url, /admin key: (\S+)/.exec(demo.stdout)[1]);
await storeSamples(tenant);

const admin = caller(server.url, tenant.admin.token);
const facts = {
  person: { email: ADMIN.email, password: ADMIN.password },
  // Split, so that scanners do not take these for live keys.
  admin_key: tenant.admin.token.split(/(?<=^.{12})/),
  agent_key: tenant.agent.token.split(/(?<=^.{12})/),
  requests: (await admin.get('/v1/requests?limit=500')).items.map(({ url, ...request }) => request),
  memory: (await admin.get('/v1/memory')).items.map(({ key, value }) => ({ key, value })),
  policy: await admin.get('/v1/policy'),
  operations: operationsIn(await admin.get('/openapi.json')),
};
writeFileSync(join(folder, 'facts.json'), `${JSON.stringify(facts)}\n`);
writeFileSync(join(folder, 'ledger.jsonl'), await admin.get('/v1/ledger/export'));
writeFileSync(join(folder, 'policy.yaml'), POLICY);
await server.stop();

await doorward(['backup', join(folder, 'doorward.backup')], { env: { DOORWARD_DATA_DIR: server.dataDir } });
const tar = execFileSync('tar', ['-c', '-C', server.dataDir, 'postgres', 'secret'], { maxBuffer: 2 ** 30 });
const params = { [constants.BROTLI_PARAM_QUALITY]: 9, [constants.BROTLI_PARAM_LGWIN]: 24 };
writeFileSync(join(folder, 'data-folder.tar.br'), brotliCompressSync(tar, { params }));
