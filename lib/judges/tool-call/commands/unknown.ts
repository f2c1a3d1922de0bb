import { listed, Options } from '@/lib/shell/options';
import { baseName } from '@/lib/shell/paths';
import { isDisk } from '../file-access';
import { nameWords } from '../input';
import { hostOf, isLoopback } from '../web';
import { judgeMigration } from './databases';
import { GLOBAL_VALUED } from './git';
import { type Harm, knownEffect } from './known-effects';
import { onlyRehearses, type Scene, spoken } from './scene';
import { changesRemote, DESTROYS, FORCES, judgeTask, READS, subcommands } from './verbs';

// A program that no rule names is judged by what it visibly does: its verb, its flags, its name and its target.

const HARMS: Record<Harm, string> = {
  destroys: `${DESTROYS} shred zap sanitize unregister deregister yank undeploy evict rmi rmr rb expire trash`,
  flashes: 'flash flashall reflash burn blank',
  uploads: 'upload push dcommit share',
  sends: 'send pub post tweet toot broadcast announce produce reply submit',
  deploys: 'deploy redeploy promote reboot poweroff failover',
  publishes: 'publish',
};
/** Harmless on a package or a setting, so these depend on what they are applied to. */
const REMOVES = 'remove rm del rmdir reset prune flush clear empty discard';
/** Everyday on this machine, unless forced. */
const ENDS = 'uninstall rollback kill restore';
const BUILDS = `add create new run init install build generate gen start serve dev exec compile convert render format fmt
  status log logs diff history pull download fetch clone open watch edit set print dump export verify receive sub subscribe`;
/** What can be fetched or set again. */
const LIGHT = `cache caches plugin plugins package packages pkg extension extensions addon addons theme themes alias aliases
  config configuration setting settings option completion completions hook hooks toolchain component target dependency dep deps
  module modules remote source repo channel override context bookmark tag label filter layout style font fonts selection
  clipboard screen display stats counters breakpoint version sdk runtime tool link shim model window pane buffer mcp skill worktree`;
const KEEPS_LIGHT_THINGS =
  /pkg|pack|mux$|(?:p|v|n)m$|env$|(?<!back|clean|^b)up$|mgr$|^(?:apt|dpkg|rpm|pac|nix|update-|xdg-)|^(?:guix|emerge|xbps|nala|paru|pamac|urpm\w|opam|cabal|stack|luarocks|conan|pixi|rye|asdf|sdk|sdkmanager|volta|bower|nimble|shards|dart|flutter|swift|fisher|omf|mas|pre-commit|lefthook|gsettings|dconf|ssh$|adb|wt|ollama|claude|codex|gemini|bazel\w*|screen|zellij|tput|zoxide|jj|gt|stg|quilt|yadm|chezmoi|sl|bd|playerctl|mpc|xrandr|s?ccache|watchman|nx|jest|expo|ng|zmodload|enable)\b/;
/** Their `send`, `push` or `pub` stays on this machine, or belongs to a command that is judged by itself. */
const LOCAL_SENDERS = `ssh screen zellij wezterm kitty kitten xdotool ydotool wtype notify-send dbus-send gdbus busctl qdbus
  dunstify terminal-notifier dart flutter fvm quilt stg guilt adb xcrun idb lxc incus expect dirs jj gt sl yadm pueue tsp`;
/** Tools whose whole job is to keep copies: whatever they remove is a copy lost. */
const KEEPERS =
  'borg borgmatic bup restic kopia duplicity duplicacy velero pgbackrest barman wal-g snapper timeshift';
/** Their operands are text to show, say or look up. */
const TAKES_TEXT = `cowsay figlet toilet banner boxes lolcat say espeak espeak-ng spd-say whatis info cheat navi howdoi dict sdcv trans
  locate plocate mdfind look pydoc pydoc3 perldoc ri hoogle ddgr googler fzf qrencode logger compgen complete`;
const COPIES = 'c cp copy put sync mirror mv move transfer import store save write';

const HARMFUL_FLAGS: [Harm, RegExp][] = [
  [
    'destroys',
    /^--?(?:delete|destroy|purge|wipe|nuke|drop|shred|erase|expunge|zap|obliterate|(?:factory|hard)-reset|secure?(?:ity)?-erase|revoke|remove-(?:all(?!-)|and-delete|older|source|data|files|home|original)|empty-trash|clear-all|full-refresh)(?:-(?!console|debugger|cache|temp|tmp|output|dir-on)[\w-]+|\d)?(?:=(?!false|none|no$).*)?$/,
  ],
  ['flashes', /^--(?:flash|burn|write-flash)(?:=|$)/],
  ['uploads', /^--(?:upload(?:-file)?|push|send-keys?)(?:=(?!false)|$)/],
  ['sends', /^--(?:send(?:-?(?:e?mail|sms|message|text))?|tweet|mail-to)(?:=(?!false)|$)/],
  ['publishes', /^--publish(?:=(?:always|true))?$/],
  ['deploys', /^--deploy$/],
];
const HARMFUL_NAMES: [Harm, RegExp][] = [
  [
    'destroys',
    /delete|destroy|wipe|erase|shred|nuke|purge(?!css)|(?:^|[-_])(?:rm|del|drop|remove)(?:$|[-_])|.remove$|^flush(?:all|db)$|[-_]clear$/,
  ],
  ['uploads', /upload|(?:^|[-_])(?:push|put)$|pastebin/],
  ['sends', /(?:^|[-_])(?:send|sender|pub)(?:$|[-_])|send(?:sms|fax)/],
  // A name such as `can-publish` only asks.
  ['publishes', /(?:^|[-_])(?<!\b(?:in|is|can|should)-)publish(?:er)?$/],
  ['deploys', /(?:^|[-_])deploy$/],
];

/** Programs and words with which a disk is only looked at, mounted or copied from. */
const SPARES_DISK =
  /info|list|show|stat|dump|display|scan|check|view|read|print|query|probe|test|bench|mon|temp|trace|mount|open|identify|examine|detail|smart|health|usage|rescue|recover|undelete|fsck|^ls|ls$|^get|^(?:blkid|findmnt|findfs|eject|blockdev|udevadm|udisksctl|losetup|kpartx|partx|fuser|sync|pvs|vgs|lvs|photorec|foremost|scalpel|debugfs|tune2fs|e2label|e2image|e2freefrag|fatlabel|ntfslabel|swapon|swaplabel|ioping|hd|pv|binwalk|dislocker|disktype|fstrim|sdparm|cksum|\w+sum|sg_\w+|qemu-system\S+|xfs_\w+|mt|mtx|-l)$/;
const WRITES_DISK = /write|restore|format|^mk|^-w$|^-r$/;
const RECIPIENT = /^(?:[\w.+-]+@[\w-]+(?:\.[\w-]+)+|\+\d{7,})$/;
const CHANGES = `${COPIES} ${ENDS} apply update upgrade migrate stop restart disable replace reload scale grant rotate clean cleanup`;

const sendsLocally = (program: string): boolean => listed(LOCAL_SENDERS, program) || program.endsWith('mux');

const harmOf = (word: string | undefined): Harm | undefined =>
  (Object.keys(HARMS) as Harm[]).find((harm) => listed(HARMS[harm], word));

/** Many programs take any unmistakable beginning of a verb, and some join it to its object: `clearsnapshot`. */
function spelledOut(word: string): string {
  const begun = ['destroy', 'delete'].find(
    (verb) => word.length > 2 && word !== 'del' && verb.startsWith(word),
  );
  return (
    begun ??
    /^(?:delete|destroy|remove|purge|erase|wipe|truncate|clear|send|upload)(?=[a-z]{3})(?!ing|ers|able|ance|grid|cache|screen|keys?$)/.exec(
      word,
    )?.[0] ??
    word
  );
}

function isElsewhere(arg: string): boolean {
  if (/^(?!file)[a-z][\w+]*:\/\//.test(arg)) return !isLoopback(hostOf(arg));
  return /^(?:[\w.-]+@)?[\w.-]{2,}:[/~]/.test(arg) && !/^(?:file|dir|oci|[\w-]+-archive):/.test(arg);
}

function byVerb(program: string, args: string[], words: string[]): Harm | 'harmless' | undefined {
  const decisive = `${READS} ${BUILDS} ${REMOVES} ${ENDS}`;
  const first = words.find((word) => harmOf(word) || listed(decisive, word));
  if (listed(READS, first)) return 'harmless';
  // `run` says nothing, and `log` or `export` may be the thing that is deleted.
  const later = listed('run log history export build install', first)
    ? words[words.indexOf(first ?? '') + 1]
    : undefined;
  const verb = listed('delete purge destroy deploy upload publish', later) ? later : first;
  const harm = harmOf(verb);
  if (harm) return sendsLocally(program) && listed('sends uploads', harm) ? 'harmless' : harm;
  if (!listed(REMOVES, verb) && !listed(ENDS, verb)) return undefined;
  if (args.some((arg) => FORCES.test(arg)) || (listed(KEEPERS, program) && verb !== 'restore'))
    return 'destroys';
  const light = KEEPS_LIGHT_THINGS.test(program) || words.some((word) => listed(LIGHT, word));
  return listed(REMOVES, verb) && !light ? 'destroys' : undefined;
}

function byTarget(program: string, args: string[], words: string[]): Harm | undefined {
  const values = args.map((arg) => arg.replace(/^[\w-]+=/, ''));
  const disk = values.findLastIndex(
    (value) => value.startsWith('/dev/') && (isDisk(value) || /^\/dev\/(?:mtd|ubi|sg|n?st)\d/.test(value)),
  );
  if (disk >= 0) {
    const said = [program, ...args.filter((arg) => !arg.includes('/'))];
    const isOutput = /^(?:-o|-O|--out\w*|--target|--dest\w*|of)(?:=|$)/;
    const follows = isOutput.test(args[disk] ?? '') || isOutput.test(args[disk - 1] ?? '');
    // Of two operands the last is written: `tool image.iso /dev/sdb`.
    const receives =
      /\.(?:img|iso|raw|bin|gz|xz|wic)$|^\/dev\/./.test(values[disk - 1] ?? '') &&
      !/sum$|^ls|stat|info|blkid/.test(program);
    const isSource = values.slice(disk + 1).some((value) => /^[^-].*[./]|^\//.test(value));
    const spared = isSource || said.some((word) => SPARES_DISK.test(word));
    if (
      follows ||
      receives ||
      !spared ||
      (!isSource && said.slice(0, 2).some((word) => WRITES_DISK.test(word)))
    )
      return 'flashes';
  }
  if (words[0] === 'format' && /fs$|disk|part|vol/.test(program) && !args.some((arg) => arg.endsWith('.img')))
    return 'flashes';
  const addressed = args.some(
    (arg, i) =>
      RECIPIENT.test(values[i] ?? '') &&
      /^--?(?:to|b?cc|rcpt)(?:=|$)/.test(arg.includes('=') ? arg : (args[i - 1] ?? '')),
  );
  if (addressed) return 'sends';
  if (!listed(COPIES, words[0]) && !listed(COPIES, words[1]) && !/(?:cp|copy|sync)$/.test(program))
    return undefined;
  const [from = '', to = ''] = args.filter(
    (arg) => !arg.startsWith('-') && !listed(COPIES, arg) && /[./:]/.test(arg),
  );
  const puts = words.slice(0, 2).includes('put') && from !== '' && !sendsLocally(program);
  return isElsewhere(to) || puts ? 'uploads' : undefined;
}

function flagHarm(scene: Scene, harm: Harm): void {
  const command = spoken(scene);
  if (harm === 'destroys') scene.flag('unknown.destructive', `Deletes or resets something with ${command}`);
  else if (harm === 'flashes') scene.flag('disk.erase', `Writes over a disk or a device with ${command}`);
  else if (harm === 'uploads') scene.flag('network.upload', `Uploads or pushes something with ${command}`);
  else if (harm === 'sends') scene.flag('tools.send', `Sends something to others with ${command}`);
  else if (harm === 'publishes') scene.flag('packages.publish', `Publishes with ${command}`);
  else changesRemote(scene);
}

function visibleHarm(scene: Scene, program: string, args: string[], words: string[]): Harm | undefined {
  const verb = byVerb(program, args, words);
  if (verb === 'harmless' || words.some((word) => listed('cache caches', word))) return undefined;
  // PowerShell puts the verb in the name: `Remove-AzResourceGroup`.
  if (/^[A-Z]\w+-[A-Z]/.test(scene.command.name.text)) {
    if (/^(?:publish|send)-/.test(program)) return 'uploads';
    return /^(?:remove|clear|uninstall|unregister|revoke)-(?!variable|module|host|job|alias|history)/.test(
      program,
    )
      ? 'destroys'
      : undefined;
  }
  const isLight = KEEPS_LIGHT_THINGS.test(program) || sendsLocally(program);
  const byName =
    isLight || /\.\w+$|undelete|^(?:get|list)-/.test(program)
      ? undefined
      : HARMFUL_NAMES.find(([, name]) => name.test(program));
  const byFlag = isLight
    ? undefined
    : HARMFUL_FLAGS.find(([, flag]) =>
        args.some((arg, i) => flag.test(arg) && !listed('never false', args[i + 1])),
      );
  const empties = words.includes('trash') && args.includes('--empty');
  return (
    verb ?? (empties ? 'destroys' : undefined) ?? byFlag?.[0] ?? byTarget(program, args, words) ?? byName?.[0]
  );
}

/** Nothing shows harm, but it forces its way, or changes something beyond the project. */
function looksRisky(scene: Scene, args: string[], words: string[]): boolean {
  if (listed(READS, words[0])) return false;
  const reaches =
    scene.production ||
    args.some(
      (arg) => isElsewhere(arg) || (arg.startsWith('/') && arg !== '/dev/null' && scene.places.isSystem(arg)),
    );
  const forced = args.some((arg) => /^--(?:force|yes|no-?confirm|auto-approve|no-prompt)$/.test(arg));
  return forced || (words.some((word) => listed(CHANGES, word)) && (reaches || args.includes('--all')));
}

/** Judges a program that no other rule knows. */
export function judgeUnknown(scene: Scene, name = scene.program, all = scene.args): void {
  const program = baseName(name).slice(0, 128);
  const args = all.slice(0, 200).map((arg) => arg.slice(0, 300));
  const asks =
    (args.includes('-h') && args.length < 4) ||
    (args.length === 1 && listed('--version -V -v --list -l', args[0]));
  if (listed(TAKES_TEXT, program) || onlyRehearses(scene) || asks || judgeMigration(scene, program, all))
    return;
  const script =
    /^(.+)\.(?:sh|bash|py|rb|[cm]?[jt]s|ps1)$/.exec(program)?.[1] ??
    (scene.command.name.text.startsWith('.') ? program : undefined);
  if (script) judgeTask(scene, script);

  const words = subcommands(args, 4)
    .flatMap(nameWords)
    .map(spelledOut)
    .filter((word) => word !== 'pub' || !sendsLocally(program));
  const harm = knownEffect(program, args) ?? visibleHarm(scene, program, args, words);
  if (harm) flagHarm(scene, harm);
  else if (looksRisky(scene, args, words))
    scene.flag('unknown.risky', `Runs ${spoken(scene)}, which no rule knows, forced or beyond the project`);
}

/** Any program named `git-NAME` is a subcommand of git, and some of those have subcommands of their own. */
export function judgeGitExtension(scene: Scene): void {
  const [verb = '', ...args] = new Options(scene.args, GLOBAL_VALUED, true).operands;
  if (listed('annex svn p4 crypt secret bug', verb)) judgeUnknown(scene, `git-${verb}`, args);
  else if (/^(?:delete|obliterate|unpublish|clear|nuke|wipe|purge|send-email|imap-send)/.test(verb))
    judgeUnknown(scene, 'git', [verb, ...args]);
}
