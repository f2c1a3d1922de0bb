import { listed, Options } from '@/lib/shell/options';
import type { Command } from '@/lib/shell/types';
import { isPlainSetting, matchesOnlyPlainSettings } from '../plain-settings';
import type { Scene } from './scene';

const PASSES_LINES_ON = 'cat grep egrep sort uniq head tail';

function keepsOnlyNames({ program, args }: Command): boolean {
  if (program === 'cut') {
    const options = new Options(args, '-d -f --delimiter --fields');
    return (
      options.value('-d --delimiter') === '=' &&
      options.value('-f --fields') === '1' &&
      !options.means('--complement')
    );
  }
  if (program === 'sed') return args.length <= 2 && /^s([/|#])=\.\*\$?\1[^&\\/|#]*\1g?$/.test(args[0] ?? '');
  if (program === 'awk') {
    const options = new Options(args, '-F');
    return (
      options.value('-F') === '=' && /^(?:!?\/[^/]*\/ ?)?\{ ?print \$1 ?\}$/.test(options.operands[0] ?? '')
    );
  }
  const [flags = '', pattern = ''] =
    args[1] === '-E' || args[1] === '-o' ? [`${args[0]}${args[1].slice(1)}`, args[2]] : args;
  return (
    listed('grep rg', program) &&
    /^-[EPhn]*o[EPhn]*$/.test(flags) &&
    /^\^(?:(?:\[\^#?=#?\]|\[(?:A-Z|a-z|0-9|_)+\]|\\w)(?:\*|\\?\+)?){1,2}=?$/.test(pattern) &&
    args
      .filter((arg) => arg.startsWith('-'))
      .join('')
      .replaceAll('-', '') === flags.slice(1)
  );
}

function findsPlainSettings({ program, args }: Command): boolean {
  if (!listed('grep egrep rg', program)) return false;
  const flags = args.filter((arg) => arg.startsWith('-'));
  if (!flags.every((flag) => /^-[EFHhinsw]*(?:e|m\d*)?$/.test(flag))) return false;
  const options = new Options(args, '-e -m');
  const patterns = options.has('-e') ? options.values('-e') : options.operands.slice(0, 1);
  return (
    patterns.length > 0 && patterns.every((pattern) => matchesOnlyPlainSettings(pattern, options.has('-i')))
  );
}

/** Whether the secrets that the command reads are filtered out before anything is shown or saved. */
function showsNoSecret({ command, piped }: Scene): boolean {
  for (const stage of [command, ...piped()]) {
    if (keepsOnlyNames(stage) || findsPlainSettings(stage)) return true;
    const saves = stage.redirects.some(({ mode, path }) => mode !== 'read' && path !== '/dev/null');
    if (
      saves ||
      !listed(PASSES_LINES_ON, stage.program) ||
      (stage.program === 'sort' && stage.args.length > 1)
    )
      return false;
  }
  return false;
}

function appendsPlainSettings({ program, args, command }: Scene): boolean {
  const text =
    program === 'cat' && args.length === 0
      ? command.stdin
      : listed('echo printf', program)
        ? args.filter((arg) => arg !== '-e').join(' ')
        : undefined;
  const lines = text?.split(/\n|\\n/).filter((line) => line.trim() !== '' && !line.startsWith('#'));
  const appends = command.redirects.every(
    ({ mode, path }) => mode === 'append' && !/prod|live/i.test(path.slice(path.lastIndexOf('/'))),
  );
  return lines !== undefined && appends && lines.every(isPlainSetting);
}

/** The same scene, in which a look at a `.env` file's plain settings, or a flag added to them, counts as no more than that. */
export function sparingPlainSettings(scene: Scene): Scene {
  const { args, command, places } = scene;
  if (args.length > 20 || !(command.redirects.length > 0 || args.some((arg) => arg.includes('.env'))))
    return scene;
  const kinds = [...args.map(scene.path), ...command.redirects.map(({ path }) => path)].flatMap(
    (path) => places.secretKind(path) ?? [],
  );
  if (kinds.length === 0 || kinds.some((kind) => kind !== 'env')) return scene;
  const spared = appendsPlainSettings(scene)
    ? 'secrets.write-env'
    : showsNoSecret(scene)
      ? 'secrets.read'
      : undefined;
  if (!spared) return scene;
  return {
    ...scene,
    flag: (id, sentence) =>
      id === spared
        ? scene.flag(
            'secrets.plain-setting',
            'Reads or adds settings in a file of secrets, and shows none of its secrets',
          )
        : scene.flag(id, sentence),
    effect: (type, path) => type !== 'reads_secret' && scene.effect(type, path),
  };
}
