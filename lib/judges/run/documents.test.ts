import { describe, expect, it } from 'vitest';
import { anAdapter, faultsBy, fixtures, hasPwcli, schemaNameOf } from '@/tests/support/pwcli';
import { BUILT_IN } from './built-in';
import { readDocuments } from './documents';

const accepts = (document) => {
  try {
    return readDocuments([document]).length === 1;
  } catch {
    return false;
  }
};

const OTHERS = [
  undefined,
  null,
  '',
  'Not An Id',
  true,
  false,
  2,
  0.5,
  [],
  {},
  'state_change',
  'none',
  'unrestricted',
];

/** The value with one place changed, for every place and every kind of change. */
function* mutations(value) {
  if (Array.isArray(value)) {
    for (const index of value.keys()) yield value.toSpliced(index, 1);
    if (value.length > 0) yield [...value, value[0]];
    yield [...value, 'Unheard Of'];
  } else if (typeof value === 'object') {
    yield { ...value, extra: 1 };
    for (const [key, item] of Object.entries(value))
      for (const other of [...OTHERS, ...mutations(item)]) yield { ...value, [key]: other };
  }
}

describe.skipIf(!hasPwcli)("against pwcli-core's files", () => {
  it('reads all 24 fixtures, wrapped or bare, as the same documents', () => {
    const entries = readDocuments(fixtures());
    expect(entries.map(({ document }) => document)).toEqual(fixtures().map(({ example }) => example));
    expect(entries).toHaveLength(24);
    expect(readDocuments(fixtures().map(({ example }) => example))).toEqual(entries);
  });

  it('agrees with the JSON Schemas on every single change to every fixture', () => {
    const verdicts = { true: 0, false: 0 };
    for (const fixture of fixtures())
      for (const changed of mutations(fixture.example)) {
        const example = JSON.parse(JSON.stringify(changed));
        const valid = faultsBy(schemaNameOf(fixture), example).length === 0;
        if (accepts({ ...fixture, example }) !== valid)
          expect.fail(`valid is ${valid}: ${JSON.stringify(example)}`);
        verdicts[valid]++;
      }
    expect(verdicts.true).toBeGreaterThan(500);
    expect(verdicts.false).toBeGreaterThan(3000);
  });

  it('has built-in documents that are valid too', () => {
    const schemas = {
      adapters: 'runtime-adapter',
      intents: 'intent',
      primitives: 'primitive',
      policies: 'redaction-policy',
    };
    for (const [key, schema] of Object.entries(schemas))
      expect(BUILT_IN[key].flatMap((document) => faultsBy(schema, document))).toEqual([]);
  });
});

const without = (defense) => ({
  defenses: anAdapter().untrustedInputPolicy.defenses.filter((d) => d !== defense),
});

it.each([
  [
    anAdapter({ approvalRequired: false }),
    'approvalRequired: must be true when sideEffectLevel is state_change',
  ],
  [anAdapter({ auditRequired: false }), 'auditRequired: must be true when sideEffectLevel is state_change'],
  [
    anAdapter({ redactionRequired: true }),
    'redactionPolicyRefs: must name a policy when redactionRequired is true',
  ],
  [
    anAdapter({ publicSafe: true }, { secretExposureAllowed: true }),
    'secretExposureAllowed: must be false when publicSafe',
  ],
  [
    anAdapter({ publicSafe: true }, { networkEgressPolicy: 'unrestricted' }),
    'networkEgressPolicy: must not be unrestricted',
  ],
  [
    anAdapter({}, without('secret_scrub')),
    'untrustedInputPolicy.defenses: every adapter must list secret_scrub',
  ],
  [anAdapter({}, without('egress_allowlist')), 'an adapter with network egress must list egress_allowlist'],
  [anAdapter({}, without('approval_for_mutation')), 'a state_change adapter must list approval_for_mutation'],
  [anAdapter({ allowedDataClasses: ['top_secret'] }), 'allowedDataClasses.0: must be one of'],
  [anAdapter({ grants: 'all' }), 'Unrecognized key: "grants"'],
  [anAdapter({ id: 'doorward-workspace' }), 'id: names that begin with'],
  [{ hello: 1 }, 'is not a pwcli-core adapter'],
  [7, 'must be a JSON object'],
])('refuses a bad document with the path and the rule (%#)', (document, message) => {
  expect(() => readDocuments([document])).toThrow(message);
});
