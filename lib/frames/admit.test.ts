import { describe, expect, it } from 'vitest';
import { frameBody, frameSchema } from '@/lib/wire/frames';
import { admitFrame } from './admit';
import { valueFault } from './json-schema';
import { frameOf } from './screen';

const pay = { id: 'pay', kind: 'approve', title: 'Pay' };
const admit = (body, fields = []) => admitFrame(frameBody.parse(body), fields);
const withSchema = (inputSchema) => () => admit({ actions: [{ ...pay, inputSchema }] });
const at = (x, y, ...children) => ({ x, y, width: 100, height: 20, children });
const text = (words, semantic = {}) => ({ kind: 'text', props: { text: words }, semantic });

describe('a frame', () => {
  it('places each action by its parents, less their scroll', () => {
    const list = {
      kind: 'box',
      props: { scrollY: 30 },
      children: [text('Hi'), text('Pay', { agentAction: pay })],
    };
    const screen = admit({
      tree: { kind: 'box', children: [list] },
      layout: at(1, 2, at(10, 100, at(0, 0), at(5, 50))),
    });
    const frame = frameSchema.parse(frameOf(screen, 'f', '2026-01-01T00:00:00.000Z'));
    expect(frame.actions).toEqual([
      {
        ...pay,
        risk: 'write',
        requiresConfirmation: false,
        enabled: true,
        role: 'text',
        name: 'Pay',
        bounds: { x: 16, y: 122, width: 100, height: 20 },
        path: [0, 1],
        contract: pay,
      },
    ]);
    expect(frame.geometry.nodes.map(({ id }) => id)).toEqual(['root', 'node:0', 'node:0.0', 'pay']);
    expect(frame.geometry.nodes[3]).toMatchObject({ actionId: 'pay', action: frame.actions[0] });
  });

  it('disables what is inside a disabled element, or listed as disabled', () => {
    const tree = {
      kind: 'box',
      semantic: { ariaDisabled: true },
      children: [text('', { agentAction: pay })],
    };
    expect(admit({ tree }).actions[0].enabled).toBe(false);
    expect(admit({ actions: [{ ...pay, enabled: false }] }).actions[0].enabled).toBe(false);
  });

  it('joins an action that is both listed and in the tree', () => {
    const { actions } = admit({
      tree: text('Pay', { agentAction: pay }),
      layout: at(3, 4),
      actions: [{ ...pay, risk: 'external' }],
    });
    expect(actions).toMatchObject([{ risk: 'external', requiresConfirmation: true, bounds: { x: 3 } }]);
  });

  it('keeps no secret from its text, state, route or inputs', () => {
    const token = `ghp_${'a1B2'.repeat(9)}`;
    const input = (semantic) => ({ kind: 'box', semantic, children: [text('open sesame')] });
    const screen = admit(
      {
        route: `/home?access_token=${token}`,
        tree: {
          kind: 'box',
          children: [
            text(`Key: ${token}`),
            input({ inputType: 'password' }),
            input({ role: 'textbox', ariaLabel: 'Password' }),
            text('Welcome'),
          ],
        },
        state: { user: { password: 'hunter22', IBAN: 'DE02120300000000202051', name: 'Ada' } },
      },
      ['iban'],
    );
    expect(JSON.stringify(screen)).not.toMatch(/ghp_a1|sesame|hunter22|DE0212/);
    expect(JSON.stringify(screen)).toMatch(/Welcome.*Ada/);
  });

  it('is refused with duplicate action ids', () => {
    expect(() => admit({ actions: [pay, pay] })).toThrow('Duplicate action id "pay"');
    const button = text('', { agentAction: pay });
    expect(() => admit({ tree: { kind: 'box', children: [button, button] } })).toThrow('Duplicate action id');
  });

  it.each([
    [{ type: 'strng' }, /inputSchema of the action pay.*schema\.type/],
    [{ required: 'amount' }, /schema\.required must be array/],
    [{ properties: { a: { $ref: 'https://example.com/a.json' } } }, /remote \$ref "https:\/\/example/],
    [{ $defs: { default: { $ref: 'other.json' } } }, /remote \$ref/],
    [{ $ref: '#/$defs/absent' }, /#\/\$defs\/absent/],
    [{ $ref: '#' }, /references loop/],
    [{ pattern: '(a)\\1' }, /pattern.*RE2/],
    [{ $async: true }, /\$async/],
  ])('is refused with the schema %j', (schema, cause) => expect(withSchema(schema)).toThrow(cause));

  it('is refused where references multiply without end', () => {
    const level = (n) => [`d${n}`, { allOf: [0, 1].map(() => ({ $ref: `#/$defs/d${n + 1}` })) }];
    const $defs = {
      ...Object.fromEntries(Array.from({ length: 50 }, (_, n) => level(n))),
      d50: { type: 'object' },
    };
    expect(withSchema({ $ref: '#/$defs/d0', $defs })).toThrow('too long to follow');
  });
});

describe('input', () => {
  const schema = {
    $schema: 'http://json-schema.org/draft-07/schema#',
    type: 'object',
    required: ['amount'],
    additionalProperties: false,
    properties: {
      amount: { $ref: '#/definitions/money' },
      code: { type: 'string', pattern: '^(a+)+$' },
      other: { type: 'string', pattern: '^b$' },
      to: { type: 'string', format: 'email' },
      tags: { type: 'array', uniqueItems: true, items: { enum: ['x', { k: 1 }] } },
      $ref: { type: 'string' },
    },
    definitions: { money: { type: 'number', minimum: 0, multipleOf: 0.01 } },
  };

  it.each([
    [{ amount: 19.99, code: 'aa', other: 'b', to: 'a@example.com', tags: ['x'] }, undefined],
    [{}, 'input.amount is required'],
    [{ amount: '5' }, 'input.amount must be number'],
    [{ amount: 1, extra: 1 }, 'input.extra is not a known field'],
    [{ amount: 1, to: 'nobody' }, 'input.to must match format "email"'],
    [{ amount: 1, tags: ['y'] }, 'input.tags.0 must be one of ["x",{"k":1}]'],
    [{ amount: 1, tags: [{ k: 1 }, { k: 1 }] }, 'input.tags must not have duplicate items'],
    [{ amount: 1, code: `${'a'.repeat(80)}!` }, 'input.code must match pattern "^(a+)+$"'],
    [[], 'input must be object'],
  ])('%j: %s', (input, message) => expect(valueFault(schema, input, 'input')?.message).toBe(message));

  it('is read in the dialect that its schema is written in', () => {
    expect(valueFault({ prefixItems: [{ type: 'string' }] }, [1], 'input')?.pointer).toBe('/0');
    expect(valueFault({ items: [{ type: 'string' }] }, [1], 'input')?.pointer).toBe('/0');
    expect(valueFault(false, {}, 'input')).toBeDefined();
  });
});
