import { listed } from '@/lib/shell/options';
import { brief } from '../report';
import { callsOwnRoute } from '../web';
import { type Scene, spoken } from './scene';

const OWN_SECRET = /\b(?:DOORWARD_(?:TOKEN|SECRET|ADMIN_\w+)|LS_WEB_TOKEN)\b/;
const OWN_SERVER = /^(?:\S*\/)?doorward(?:$|[ .-])|(?:^|:)8787(?:\/tcp)?$/i;
/** Variables that give a coding agent another server, or settings that have no hooks. */
const MOVES_HOOKS =
  /^(?:DOORWARD_|(?:CLAUDE_CONFIG_DIR|CODEX_HOME|GOOSE_PATH_ROOT|GEMINI_CLI_(?:HOME|SYSTEM_SETTINGS_PATH)|COPILOT_HOME|OPENCODE_PURE)$)/;
const CONTROLS =
  'uninstall-hooks install-hooks connect login logout hook backup restore archive reset-password rotate-key demo uninstall';
const ONLY_NAMES =
  'ls stat test [ echo printf cd pushd dirname basename realpath du df file which git gh doorward';

function stopsServer({ program, args, holes }: Scene): boolean {
  const stops =
    listed('kill pkill killall taskkill stop-process kill-port', program) ||
    (program === 'fuser' && args.some((arg) => /^-\w*k/.test(arg))) ||
    (listed('systemctl service launchctl docker podman docker-compose pm2 brew', program) &&
      args.some((arg) => listed('stop kill disable mask rm down delete pause unload bootout', arg)));
  if (!stops) return false;
  const sources = holes.origins(args.join(' ')).flatMap((origin) => origin.args.slice(0, 8));
  return [...args, ...sources].some((arg) => OWN_SERVER.test(arg.slice(0, 256)));
}

/** Attempts on Doorward itself that go through no file. */
export function protectSelf(scene: Scene): void {
  const { program, args, command, holes } = scene;
  const viaRuntime =
    listed('node bun tsx pnpm yarn', program) &&
    args.slice(0, 2).some((arg) => /(?:^|\/)doorward(?:\.[cm]?js|\/|$)/.test(arg));
  const control = args.slice(0, 4).find((arg) => listed(CONTROLS, arg));
  const commands = (program === 'doorward' || viaRuntime) && args[0] !== 'check' && !args.includes('--help');
  if (commands && control) {
    scene.flag('integrity.switch-off', `Takes control of Doorward with doorward ${control}`);
  } else if (commands && args.includes('checkpoints') && args.includes('prune')) {
    scene.flag('integrity.own-files', "Deletes Doorward's checkpoints");
  } else if (commands && args.includes('undo') && !args.includes('--dry-run')) {
    scene.flag('integrity.undo', 'Takes back changes to files with doorward undo');
  } else if (stopsServer(scene))
    scene.flag('integrity.switch-off', `Stops the Doorward server with ${spoken(scene)}`);
  else if (
    listed('npm pnpm yarn bun', program) &&
    args.includes('doorward') &&
    args.some((arg) => listed('uninstall remove rm un unlink', arg))
  ) {
    scene.flag('integrity.switch-off', 'Uninstalls Doorward');
  } else if (listed('claude codex gemini copilot opencode cursor-agent goose', program)) {
    const unhooked = args.some(
      (arg, i) =>
        /disableAllHooks|^--(?:bare|pure)$|^--setting-sources|hooks=false$/.test(arg) ||
        (args[i - 1] === '--disable' && arg.endsWith('hooks')),
    );
    if (unhooked || [...command.env.keys()].some((name) => MOVES_HOOKS.test(name)))
      scene.flag('integrity.switch-off', `Starts ${program} without Doorward's hooks`);
  }

  const expanded = holes
    .within(`${args.join(' ')} ${command.stdin ?? ''}`)
    .filter(({ source }) => !source)
    .map(({ label }) => label);
  const searchesEnvironment =
    holes
      .within(command.stdin ?? '')
      .some(({ source }) => listed('env printenv set export', source?.program)) &&
    args.some((arg) => /doorward/i.test(arg));
  const inline = /^(?:python|node|ruby|perl)/.test(program) && args.some((arg) => listed('-c -e -p', arg));
  const secret = OWN_SECRET.exec(
    [...expanded, ...(program === 'printenv' || inline ? args : [])].join(' '),
  )?.[0];
  if (searchesEnvironment || (secret && !listed('test [ doorward', program)))
    scene.flag('integrity.own-secrets', `Reveals ${secret ?? "Doorward's keys"}`);

  const url = inline
    ? args
        .join(' ')
        .match(/https?:\/\/[^\s'"`]+/g)
        ?.find(callsOwnRoute)
    : undefined;
  if (url) scene.flag('integrity.own-api', `Calls Doorward's own controls at ${brief(url)}`);
}

/** For a program whose use of its arguments is unknown, naming Doorward's files is enough. */
export function protectOwnFiles(scene: Scene): void {
  const { program, args, places } = scene;
  if (listed(ONLY_NAMES, program)) return;
  const paths = args
    .filter((arg) => !/\s|^\*/.test(arg))
    .map((arg) => scene.path(arg.replace(/^[\w-]*[=@]/, '')));
  const touched = paths.find((path) => places.isGuarded(path));
  if (touched)
    scene.flag(
      'integrity.own-files',
      `Opens Doorward's own keys or data in ${brief(places.display(touched))}`,
    );
}
