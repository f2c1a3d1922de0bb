import { listed, Options } from './options';
import type { Command, Inner, Word } from './types';

interface Wrapper {
  /** Flags that take a value. */
  valued?: string;
  /** Operands of its own that come before the command. */
  skip?: number;
  /** Flags whose value is a line of shell. */
  script?: string;
  /** Flags that name the folder to run in. */
  folder?: string;
  /** Flags with which it runs nothing. */
  inert?: string;
  /** It joins its operands into a line of shell. */
  joins?: boolean;
  /** The first operand names the host or container. */
  remote?: boolean;
}

const NODE_RUNNER: Wrapper = { valued: '-p --package -w --workspace --filter', script: '-c --call' };
const PYTHON_RUNNER: Wrapper = {
  valued:
    '--with --from --python -p --project --package --extra --group --env-file --spec -n --name --prefix',
  folder: '--directory --cwd',
};
const CONTAINER: Wrapper = {
  valued: `-e --env --env-file -u --user -v --volume --mount -p --publish --name --network --net --platform --entrypoint
    -l --label -m --memory --cpus --gpus -h --hostname --add-host --restart --pull --cap-add --cap-drop --device --index
    --security-opt --shm-size --link --tmpfs --ulimit --pid --ipc --dns --log-driver --volumes-from`,
  folder: '-w --workdir',
  skip: 1,
  remote: true,
};

/** Programs that run the rest of their command line, by name or by name and subcommand. */
const WRAPPERS: Record<string, Wrapper> = {
  sudo: {
    valued: '-u -g -h -p -C -R -T -U -r -t --user --group --host --prompt',
    folder: '-D --chdir',
    inert: '-l -e',
  },
  doas: { valued: '-u -C' },
  pkexec: { valued: '--user' },
  gosu: { skip: 1 },
  runuser: { valued: '-u -g -l', script: '-c --command' },
  env: { valued: '-u -P -a --unset', folder: '-C --chdir' },
  command: { inert: '-v -V' },
  exec: { valued: '-a' },
  nice: { valued: '-n --adjustment' },
  ionice: { valued: '-c -n -p' },
  time: { valued: '-f -o --format --output' },
  timeout: { valued: '-s -k --signal --kill-after', skip: 1 },
  gtimeout: { valued: '-s -k --signal --kill-after', skip: 1 },
  stdbuf: { valued: '-i -o -e' },
  caffeinate: { valued: '-t -w' },
  taskset: { skip: 1 },
  chrt: { skip: 1 },
  chroot: { skip: 1 },
  flock: { valued: '-w -E --timeout', skip: 1 },
  script: { skip: 1, script: '-c --command' },
  strace: { valued: '-e -o -p -s -u' },
  ltrace: { valued: '-e -o -p' },
  nsenter: { valued: '-t --target' },
  'systemd-run': { valued: '-u -p --unit --property' },
  watch: { valued: '-n --interval', joins: true },
  wsl: { valued: '-d -u --distribution --user', folder: '--cd', inert: '--unregister' },
  sshpass: { valued: '-p -f' },
  ssh: {
    valued: '-b -c -D -E -e -F -I -i -J -L -l -m -O -o -p -R -S -W -w',
    skip: 1,
    joins: true,
    remote: true,
  },
  dotenv: { valued: '-e -f -c -v' },
  'env-cmd': { valued: '-f -e' },
  'nix-shell': { valued: '-p', script: '--run --command', skip: 99 },
  npx: NODE_RUNNER,
  bunx: NODE_RUNNER,
  pnpx: NODE_RUNNER,
  'npm exec': NODE_RUNNER,
  'npm x': NODE_RUNNER,
  'bun x': NODE_RUNNER,
  'pnpm exec': {},
  'pnpm dlx': NODE_RUNNER,
  'yarn dlx': NODE_RUNNER,
  'yarn exec': {},
  uvx: PYTHON_RUNNER,
  'uv run': PYTHON_RUNNER,
  'pipx run': PYTHON_RUNNER,
  'poetry run': {},
  'pipenv run': {},
  'pdm run': {},
  'hatch run': {},
  'pixi run': {},
  'conda run': PYTHON_RUNNER,
  'micromamba run': PYTHON_RUNNER,
  'bundle exec': {},
  'composer exec': {},
  'asdf exec': {},
  'rbenv exec': {},
  'pyenv exec': {},
  'direnv exec': { skip: 1 },
  'railway run': {},
  'heroku run': { valued: '-a --app -r --remote', joins: true },
  'docker exec': CONTAINER,
  'docker run': CONTAINER,
  'lxc exec': { skip: 1, remote: true },
  'adb shell': { joins: true },
};

const PLAIN = `builtin nohup setsid busybox toybox unbuffer chronic noglob nocorrect arch unshare fakeroot cross-env
  proxychains proxychains4 torsocks xvfb-run valgrind winpty corepack rtk run0 sail spring call`;
/** Tools that take the command after `--`. */
const AFTER_DASHES =
  'kubectl k oc mise aws-vault doppler op infisical dotenvx sops chamber gcloud vagrant multipass';
const GLOBAL_VALUED = `-f --file -p --project-name --profile --env-file --project-directory -H --host --context -s
  --filter -F -C --dir --cwd --prefix --directory --project -w --workspace`;

export const joined = (words: Word[]): Word => ({
  text: words.map(({ text }) => text).join(' '),
  range: { start: words[0]?.range.start ?? 0, end: words.at(-1)?.range.end ?? 0 },
});

/** The word in which an option's value lies. */
export const wordWith = (command: Command, text: string): Word => ({
  text,
  range: command.words.find((word) => word.text.endsWith(text))?.range ?? command.range,
});

function lookUp({ program, args, words }: Command): [Wrapper, Word[]] | undefined {
  if (Object.hasOwn(WRAPPERS, program)) return [WRAPPERS[program] ?? {}, words];
  if (listed(PLAIN, program)) return [{}, words];
  const tool = listed('podman nerdctl docker-compose podman-compose', program) ? 'docker' : program;
  const { operands, positions } = new Options(args.slice(0, 16), GLOBAL_VALUED);
  const depth = tool === 'docker' && listed('compose container', operands[0]) ? 1 : 0;
  const wrapper = WRAPPERS[`${tool} ${operands[depth]}`];
  return wrapper && [wrapper, words.slice((positions[depth] ?? 0) + 1)];
}

/** `env -S 'a b'` splits its value into arguments. */
function splitString(words: Word[]): Word[] {
  const at = words.findIndex(({ text }) => /^(?:-i?S|--split-string)/.test(text));
  const flag = words[at];
  if (!flag || words.slice(0, at).some(({ text }) => !/^-|=|^[A-Z_]+$/.test(text))) return words;
  const attached = flag.text.replace(/^(?:-i?S|--split-string=?)/, '');
  const pieces = (attached || (words[at + 1]?.text ?? '')).match(/"[^"]*"|'[^']*'|\S+/g) ?? [];
  const split = pieces.map((piece) => ({ text: piece.replace(/^["']|["']$/g, ''), range: flag.range }));
  return [...words.slice(0, at), ...split, ...words.slice(at + (attached ? 1 : 2))];
}

function afterDashes(command: Command): Inner[] | undefined {
  const dashes = command.args.indexOf('--');
  if (dashes < 0 || !listed(AFTER_DASHES, command.program)) return undefined;
  const words = command.words.slice(dashes + 1);
  const { operands } = new Options(
    command.args.slice(0, dashes),
    '-n --namespace -c --container --context --zone',
  );
  if (!listed('kubectl k oc gcloud vagrant multipass', command.program)) return [{ words }];
  const remote = operands.at(-1) ?? 'another machine';
  return [operands.includes('ssh') ? { script: joined(words), remote } : { words, remote }];
}

/** What a wrapper such as `sudo`, `npx` or `ssh` runs; undefined if the command is no wrapper. */
export function wrapped(command: Command): Inner[] | undefined {
  const found = lookUp(command);
  if (!found) return afterDashes(command);
  const [wrapper, own] = found;
  const words = command.program === 'env' ? splitString(own) : own;
  const valued = `${wrapper.valued ?? ''} ${wrapper.script ?? ''} ${wrapper.folder ?? ''}`;
  const parse = (from: Word[]) =>
    new Options(
      from.map(({ text }) => text),
      valued,
      true,
    );
  const options = parse(words);
  if (options.has(wrapper.inert ?? '')) return [];

  let rest = words.slice(options.positions[wrapper.skip ?? 0] ?? words.length);
  const target = options.operands[0] ?? 'another machine';
  const remote = wrapper.remote
    ? { remote: target }
    : command.program === 'adb'
      ? { remote: 'the device' }
      : {};
  const where = { cwd: options.value(wrapper.folder ?? ''), ...remote };
  const script = options.value(wrapper.script ?? '') ?? (rest[0]?.text === '-c' ? rest[1]?.text : undefined);
  if (script !== undefined) return [{ script: wordWith(command, script), ...where }];

  // Flags may also follow the wrapper's own operands: `ssh host -t command`.
  if (wrapper.skip) rest = rest.slice(parse(rest).positions[0] ?? rest.length);
  const entrypoint = options.value('--entrypoint');
  if (entrypoint)
    rest = [wordWith(command, entrypoint), ...words.slice(options.positions[1] ?? words.length)];
  if (wrapper.joins) {
    if (rest.length > 0) return [{ script: joined(rest), ...where }];
    return command.stdin === undefined
      ? []
      : [{ script: { text: command.stdin, range: command.range }, ...where }];
  }

  const env = new Map<string, string>();
  let first = 0;
  for (const { text } of rest) {
    const equals = /^\w+=/.test(text) ? text.indexOf('=') : -1;
    if (equals < 0 && text !== '-' && text !== '--') break;
    if (equals > 0) env.set(text.slice(0, equals), text.slice(equals + 1));
    first++;
  }
  if (first < rest.length) return [{ words: rest.slice(first), env, ...where }];
  const opensShell = listed('sudo doas', command.program) && options.has('-s -i');
  return opensShell ? [{ words: [{ text: 'sh', range: command.range }] }] : [];
}
