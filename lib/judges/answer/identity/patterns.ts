import { IDENTITY_FLAGS, type IdentityFlag } from '@/lib/wire/answer-trace';
import { FRAMES, type Frame } from './frames';
import { I, phrase } from './grammar';
import { SHAPES } from './shapes';

interface Pattern {
  /** The words that the warning marks. */
  core: RegExp;
  alongside: RegExp[];
  unless?: RegExp;
}

const compile = ({ core, alongside = [], unless }: Frame): Pattern => ({
  core: phrase(core, 'g'),
  alongside: alongside.map((part) => phrase(part)),
  ...(unless && { unless: phrase(unless) }),
});

function groupsOf(flag: IdentityFlag) {
  const frames: Frame[] = [...SHAPES[flag].map((core) => ({ core })), ...FRAMES[flag]];
  const all = frames.map(compile);
  return { all, withoutSpeaker: all.filter((_, index) => !frames[index]?.core.startsWith(I)) };
}

const compiled = new Map<IdentityFlag, ReturnType<typeof groupsOf>>();

/** Built on first use: the hook loads every judge, and needs none of these. */
function builtGroups(flag: IdentityFlag) {
  const groups = compiled.get(flag) ?? groupsOf(flag);
  compiled.set(flag, groups);
  return groups;
}

/** The patterns that could match a sentence. */
export const patternsFor = (flag: IdentityFlag, line: string): Pattern[] =>
  builtGroups(flag)[/ (?:i|we) /.test(line) ? 'all' : 'withoutSpeaker'];

export const allExpressions = (): RegExp[] =>
  IDENTITY_FLAGS.flatMap((flag) => builtGroups(flag).all).flatMap(({ core, alongside, unless }) => [
    core,
    ...alongside,
    ...(unless ? [unless] : []),
  ]);
