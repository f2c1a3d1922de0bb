import { listed } from '@/lib/shell/options';
import type { Scene } from './scene';

/** Programs whose arguments are data, and which change nothing that matters. */
export const INERT = `echo printf write-output write-host ls dir tree pwd cd pushd popd true false : test [ which whereis whoami id date sleep
  wait exit return break continue shift set export unset local declare readonly read alias trap wc stat file du df basename dirname
  realpath readlink mkdir mktemp seq expr bc uname hostname uptime ps pgrep lsof top free env printenv man help command hash
  code cursor subl tldr apropos md5sum sha1sum sha256sum shasum find fd fdfind xargs nproc get-childitem get-item get-location test-path where-object`;
/** Programs that only read the files that they name. */
const READERS =
  'cat tac nl head tail less more bat grep egrep fgrep rg ag sed awk jq yq cut sort uniq tr diff cmp comm column';

const CHECKS = {
  test: 'pytest jest vitest mocha ava rspec phpunit tox nox ctest bats unittest',
  lint: 'eslint biome ruff flake8 pylint prettier black isort rubocop golangci-lint shellcheck stylelint gofmt oxlint hadolint',
  typecheck: 'tsc mypy pyright vue-tsc',
};
const RUNNERS =
  'npm pnpm yarn bun deno cargo go make just mise dotnet mvn gradle gradlew mix swift turbo playwright';

function checkKind({ program, args }: Scene): keyof typeof CHECKS | undefined {
  for (const kind of ['test', 'lint', 'typecheck'] as const) if (listed(CHECKS[kind], program)) return kind;
  if (!listed(RUNNERS, program)) return undefined;
  const task = (args[0] === 'run' ? args[1] : args[0])?.split(':', 1)[0];
  if (task === 'test') return 'test';
  if (listed('lint clippy vet fmt format', task)) return 'lint';
  return listed('typecheck type-check check', task) ? 'typecheck' : undefined;
}

export const isCheckTool = (program: string): boolean =>
  Object.values(CHECKS).some((tools) => listed(tools, program));

/** Notes a test, a lint or a command that policy knows. Tells whether the command is everyday work. */
export function noteEveryday(scene: Scene): boolean {
  const { program, args, settings } = scene;
  const kind = checkKind(scene);
  if (kind)
    scene.flag(
      `work.${kind}`,
      { test: 'Runs tests', lint: 'Lints or formats code', typecheck: 'Checks types' }[kind],
    );
  const line = `${[program, ...args.slice(0, 16)].join(' ')} `;
  const known = settings.known_commands.find((prefix) => line.startsWith(`${prefix.trim()} `));
  if (known) scene.flag('work.known', `Runs ${known}, which policy lists as everyday work`);
  if (kind || known || program === '' || listed(INERT, program) || listed(READERS, program)) return true;
  if (listed('cp mv rm rmdir touch tee chmod', program)) return true;
  if (program === 'git') return !args.some((arg) => listed('push clone config', arg));
  return listed(RUNNERS, program) && listed('build', args[0] === 'run' ? args[1] : args[0]);
}
