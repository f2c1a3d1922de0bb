import fc from 'fast-check';
import { expect, test } from 'vitest';
import { canonicalJson } from './canonical';
import { fromParcel, jsonOf, packed, parcelOf, textsOf } from './packed';

const pack = (value) => packed({ json: JSON.stringify(value), canonical: canonicalJson(value) });
const containers = fc
  .oneof(fc.array(fc.jsonValue()), fc.dictionary(fc.string(), fc.jsonValue()))
  .map((value) => JSON.parse(JSON.stringify(value)))
  .filter((value) => !JSON.stringify(value).includes('__proto__'));

test('a packed value prints and crosses threads as the value does, and stays packed', () => {
  fc.assert(
    fc.property(containers, (value) => {
      const input = pack(value);
      const [ours, plain] = [input, value].map((part) => ({ z: [part], a: '$&' }));
      expect(jsonOf(ours)).toBe(JSON.stringify(plain));
      expect(canonicalJson(ours)).toBe(canonicalJson(plain));
      expect(fromParcel(structuredClone(parcelOf(ours)), ({ json }) => JSON.parse(json))).toEqual(plain);
      expect(textsOf(input)).toBeTruthy();
    }),
    { seed: 1 },
  );
});

test('looking inside unpacks it, and a change to it is not lost', () => {
  const input = pack({ b: [1], a: 2 });
  expect(Object.keys(input)).toEqual(['b', 'a']);
  input.b.push(3);
  expect(jsonOf({ input })).toBe('{"input":{"b":[1,3],"a":2}}');
  expect(structuredClone(parcelOf(input)).rest).toEqual({ b: [1, 3], a: 2 });
  expect(pack([1, 2]).map((n) => n * 2)).toEqual([2, 4]);
});
