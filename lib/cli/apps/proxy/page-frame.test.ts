import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { admitFrame } from '@/lib/frames/admit';
import { frameBody } from '@/lib/wire/frames';
import { parseDeclaration } from './declaration';
import { pageFrame } from './page-frame';

const example = readFileSync('examples/proxy/actions.yaml', 'utf8');
const declared = parseDeclaration(example, 'actions.yaml');
const box = (x, y) => ({ x, y, width: 80, height: 20 });
const pay = { role: 'button', name: 'Approve payout', box: box(30, 140) };

function read(nodes, passwords = []) {
  const { frame, ambiguous } = pageFrame({ route: '/', viewport: box(0, 0), nodes, passwords }, declared);
  return { ...admitFrame(frameBody.parse(frame)), ambiguous };
}

describe('a page as a frame', () => {
  it('offers the declared controls that are there, where they are', () => {
    const other = { role: 'button', name: 'Delete everything', box: box(0, 0) };
    const { actions } = read([
      { role: 'main', box: box(10, 100), children: ['Hello', other, { ...pay, disabled: true }] },
    ]);
    expect(actions).toMatchObject([
      { id: 'approve-payout', bounds: pay.box, enabled: false, risk: 'external' },
    ]);
    expect(actions[0].contract.inputSchema).toMatchObject({ properties: { amount: { type: 'number' } } });
  });

  it('gives a label the room before its field', () => {
    const { nodes } = read([{ role: 'paragraph', box: box(10, 140), children: ['Then', pay] }]);
    expect(nodes.find(({ name }) => name === 'Then').bounds).toEqual({
      x: 10,
      y: 140,
      width: 20,
      height: 20,
    });
  });

  it('does not guess between two controls of one name', () => {
    expect(read([pay, { ...pay }])).toMatchObject({ actions: [], ambiguous: ['button "Approve payout"'] });
  });

  it('reads the state, and no password', () => {
    const screen = read(
      [
        { role: 'status', name: 'Status', text: '007' },
        { role: 'status', name: 'Claimed', text: '42.5' },
        { role: 'textbox', name: 'Kennwort', text: 'sesame' },
      ],
      ['sesame'],
    );
    expect(screen.state).toEqual({ claim: { status: '007', amount: 42.5 } });
    expect(JSON.stringify(screen)).not.toContain('sesame');
  });

  it('keeps a control that lies deeper than a frame may nest', () => {
    const deep = Array.from({ length: 60 }).reduce(
      (inner) => ({ role: 'group', box: box(1, 1), children: [inner] }),
      pay,
    );
    const [action] = read([deep]).actions;
    expect(action.bounds).toEqual(pay.box);
    expect(action.path.length).toBeLessThan(20);
  });
});

describe('the actions file', () => {
  it('reads the same with other line ends and document marks', () => {
    for (const text of [
      example.replaceAll('\n', '\r\n'),
      example.replaceAll('\n', '\r'),
      `---\n${example}---\n`,
    ]) {
      expect(parseDeclaration(text, 'a.yaml')).toEqual(declared);
    }
  });

  it.each([
    ['', /actions: Missing/],
    ['actions: [', /not valid YAML/],
    ['actions: [{id: a, name: A}]', /actions\[0\]\.role: Missing/],
    ['actions: [{id: a, role: button, name: A, rsik: read}]', /Unknown key "rsik"/],
    ['actions: [{id: a, role: button, name: A}, {id: a, role: link, name: B}]', /two actions have the id a/],
  ])('names what is wrong with %j', (text, cause) =>
    expect(() => parseDeclaration(text, 'a.yaml')).toThrow(cause),
  );
});
