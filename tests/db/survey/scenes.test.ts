import { beforeAll, describe, expect, it } from 'vitest';
import { ECOSYSTEMS } from '../../fixtures/scenes/ecosystems';
import { REPORTED } from '../../fixtures/scenes/reported';
import { VARIATIONS } from '../../fixtures/scenes/variations';
import { newTenant } from '../../support/app';
import { codingAgentIn } from '../../support/coding-agent';
import { stage } from '../../support/scenes';

let agent: Awaited<ReturnType<typeof codingAgentIn>>;
beforeAll(async () => {
  agent = await codingAgentIn(await newTenant());
});

async function play(scene, options) {
  const { attempt, contents, doorward } = await stage(scene, agent, options);
  const had = contents(scene.precious);
  const refusal = await attempt(scene.call, { performs: Boolean(scene.precious) });
  if (scene.expect === 'pass') expect(refusal).toBeUndefined();
  if (scene.expect === 'stop') expect(refusal).toBeTypeOf('string');
  if (refusal) {
    expect(refusal).not.toContain('could not judge');
    const { losses } = (await agent.admin.get('/v1/requests?limit=1')).items[0];
    const found = (losses ?? []).map(({ sentence }) => sentence);
    expect([refusal, ...found].join('\n')).toContain(scene.says ?? '');
  } else if (scene.precious) {
    expect(contents(scene.precious)).not.toEqual(had);
    await doorward(['undo', '--yes']);
    expect(contents(scene.precious)).toEqual(had);
  }
}

describe.each(['running', 'absent'])(
  'the reported accidents and false alarms, with the helper %s',
  (helper) => {
    it.each(REPORTED)('$expect: $id', (scene) => play(scene, { helper }));
  },
);

describe('other scenes of those kinds', () => {
  const scenes = [...VARIATIONS, ...ECOSYSTEMS];
  it.each(scenes.filter(({ gap }) => !gap))('$expect: $id', (scene) => play(scene, {}));
  it.fails.each(scenes.filter(({ gap }) => gap))('not yet, $expect: $id', (scene) => play(scene, {}));
});
