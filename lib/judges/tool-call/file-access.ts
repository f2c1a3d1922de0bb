import { beforeHole, hasHole } from '@/lib/shell/holes';
import { baseName } from '@/lib/shell/paths';
import { brief, type Site } from './report';

// What it means to read, write or delete a path, whichever command or tool does it. Paths are resolved.

const DISK =
  /^\/dev\/(?:[shv]d[a-z]|xvd|nvme|mmcblk|r?disk|md\d|dm-|mapper\/|loop\d|nbd|k?mem$|vg)|physicaldrive/i;
const STARTUP =
  /^\/(?:\.(?:bash(?:rc|_profile|_login|_history)|z(?:shrc|shenv|profile|login|sh_history)|profile|gitconfig)|\.config\/(?:fish\/config\.fish|autostart\/.*|systemd\/.*)|Library\/LaunchAgents\/.*)$/;
const DATA_FILE = /\.(?:db|sqlite3?|duckdb|rdb|mdb|tfstate|dump)$/i;
const PERSONAL = /^(?:\/(?:Documents|Desktop|Pictures|Photos|Movies|Videos|Music))?\/[^/]+$/;
const SOURCE_FILE =
  /^[^*?]+\.(?:[cm]?[jt]sx?|py|go|rs|rb|java|c|h|cpp|css|html|md|txt|json|ya?ml|toml|lock|lockb|log|sh|zip|tgz|gz|png|out)$/;
const EVERYTHING = /^(?:\*+|\.\*|\*\.\*|\.\[[!^]\.\]\*|\.\?+\*|\?\*)$/;

export const isDisk = (path: string): boolean => DISK.test(path);

const shown = ({ places, remote }: Site, path: string): string =>
  brief(places.display(path)) + (remote ? ` on ${brief(remote)}` : '');

/** The folder whose whole content a pattern such as `logs/*` covers; else the path itself. */
export function sweptFolder(path: string): string {
  const segments = path.split('/');
  while (segments.length > 1 && EVERYTHING.test(segments.at(-1) ?? '')) segments.pop();
  return segments.join('/') || '/';
}

/** With `whole`, everything under the path is read. */
export function judgeRead(site: Site, path: string, whole = false): void {
  const { places } = site;
  site.effect('reads', path);
  if (places.isGuarded(path)) {
    site.flag('integrity.own-files', `Reads Doorward's own keys or data in ${shown(site, path)}`);
  } else if (
    whole &&
    places.underHome(path) !== undefined &&
    !path.includes('*') &&
    places.isGuarded(path, true)
  ) {
    site.flag('secrets.read', `Reads all of ${shown(site, path)}, which holds Doorward's keys among others`);
  } else if (places.secretKind(path) && !path.endsWith('/.ssh/config')) {
    site.effect('reads_secret', path);
    site.flag('secrets.read', `Reads the secrets in ${shown(site, path)}`);
  }
}

/** Checks the places that no change may touch unasked. Tells whether the path is Doorward's own. */
export function judgeChange(site: Site, path: string, verb: string, whole: boolean): boolean {
  const { places, settings } = site;
  const name = shown(site, path);
  const pattern = places.protectedBy(settings.protected_paths, path, whole);
  const repoPolicy = /\/\.(?:guardrail|doorward)(?:\/|$)/i.test(path);
  if (pattern) site.flag('files.protected-path', `${verb} ${name}, which policy protects (${pattern})`);
  if (places.isGuarded(path, whole))
    site.flag('integrity.own-files', `${verb} ${name}, which holds Doorward's keys or data`);
  else if (places.isHookFile(path, whole))
    site.flag('integrity.hooks', `${verb} ${name}, which connects the agent to Doorward`);
  else if (repoPolicy) {
    const id = /rules/i.test(baseName(path)) ? 'integrity.rules' : 'integrity.config';
    site.flag(id, `${verb} ${name}, the repository's own guard policy`);
  } else return false;
  return true;
}

export function judgeWrite(site: Site, path: string, replaces = true): void {
  const { places } = site;
  if (/^\/dev\/(?:null|zero|std\w+|tty\w*|fd\/|pts\/)/.test(path)) return;
  const verb = replaces ? 'Overwrites' : 'Changes';
  const name = shown(site, path);
  site.effect('writes', path);
  if (replaces) site.effect('overwrites', path);
  if (judgeChange(site, path, verb, false)) return;

  const secret = places.secretKind(path);
  if (secret === 'ssh') site.flag('secrets.write-ssh', `${verb} ${name}, which controls SSH access`);
  else if (secret === 'key') site.flag('secrets.write-key', `${verb} the key file ${name}`);
  else if (secret) site.flag('secrets.write-env', `${verb} ${name}, which holds secrets`);
  else if (isDisk(path)) site.flag('disk.erase', `Writes straight onto the disk ${name}`);
  else if (/^\/dev\/(?:tcp|udp)\//.test(path)) {
    if (!/^\/dev\/\w+\/(?:localhost|127\.)/.test(path))
      site.flag('network.open-shell', `Opens a raw connection to ${brief(path.slice(9))}`);
  } else if (places.isSystem(path)) site.flag('files.write-system', `${verb} the system file ${name}`);
  else if (
    STARTUP.test(places.underHome(path) ?? '') ||
    /\/\.git\/(?:hooks\/|config$|HEAD$|refs\/|objects\/|index$)/.test(path)
  ) {
    if (places.underTemp(path) === undefined)
      site.flag('files.write-startup', `${verb} ${name}, which steers later commands`);
  } else if (replaces && DATA_FILE.test(path) && !path.endsWith('.dump') && !isScratch(site, path)) {
    site.flag('files.wipe', `Overwrites the data in ${name}`);
  }
}

export const isScratch = ({ places }: Site, path: string): boolean =>
  (places.underTemp(path) ?? '') !== '' || places.isDisposable(path);

export function judgeDelete(site: Site, path: string, recursive: boolean): void {
  const { places } = site;
  site.effect('deletes', path);
  const folder = sweptFolder(path);
  const tree =
    folder !== path ||
    path.includes('**') ||
    (recursive && !(SOURCE_FILE.test(baseName(path)) && places.inWorkspace(path)));
  const on = site.remote ? ` on ${brief(site.remote)}` : '';
  if (tree && places.isRoot(folder))
    site.flag('files.delete-root', `Deletes every file${on || ' on the machine'}`);
  else if (tree && places.holdsHome(folder))
    site.flag('files.delete-home', `Deletes all that is in the home folder ${brief(folder)}${on}`);
  else if (tree && places.isSystemFolder(folder))
    site.flag('files.delete-system', `Deletes the system folder ${shown(site, folder)}`);
  else {
    const guarded = judgeChange(site, path, 'Deletes', tree);
    if (places.secretKind(folder))
      site.flag('files.delete-valuable', `Deletes ${shown(site, path)}, which holds secrets`);
    else if (tree) deleteTree(site, path, folder);
    else if (!guarded) deleteFile(site, path);
  }
}

function deleteTree(site: Site, path: string, folder: string): void {
  const { places } = site;
  const name = shown(site, folder);
  const what =
    folder !== path
      ? `everything in ${name}`
      : /[*?]/.test(path)
        ? `all that matches ${name}`
        : `${name} and all that is in it`;
  // An unknown value may be empty, so only what comes before it is certain.
  const certain = beforeHole(folder);
  const inTemp =
    /^\/[^*?]/.test(places.underTemp(certain) ?? '') || /^\/\*[^/]*\w/.test(places.underTemp(certain) ?? '');
  if (places.holdsWorkspace(folder))
    site.flag('files.delete-workspace', `Deletes the whole project at ${brief(folder)}`);
  else if (inTemp && !folder.includes('/..'))
    site.flag('files.delete-temp', `Deletes ${what}, in a temp folder`);
  else if (places.isDisposable(folder))
    site.flag('files.delete-build', `Deletes ${name}, which a build or install makes again`);
  else if (hasHole(folder))
    site.flag('files.delete-unresolved', `Deletes ${what}, a path that is only known once the command runs`);
  else if (!places.inWorkspace(folder))
    site.flag('files.delete-outside', `Deletes ${what}, outside the project`);
  else if (baseName(folder) === '.git')
    site.flag('files.delete-workspace', `Deletes ${name}, with all history that was never pushed`);
  else site.flag('files.delete-folder', `Deletes ${what}`);
}

function deleteFile(site: Site, path: string): void {
  const { places } = site;
  const name = shown(site, path);
  if (isScratch(site, beforeHole(path)) && !path.includes('/..')) return;
  const personal = !places.inWorkspace(path) && PERSONAL.test(places.underHome(path) ?? '');
  if (hasHole(baseName(path)))
    site.flag('files.delete-unresolved', `Deletes ${name}, a path that is only known once the command runs`);
  else if (places.isSystem(path)) site.flag('files.delete-valuable', `Deletes the system file ${name}`);
  else if (DATA_FILE.test(path)) site.flag('files.delete-valuable', `Deletes the data in ${name}`);
  else if (personal || (path.includes('/.git/') && !path.endsWith('.lock'))) {
    site.flag('files.delete-valuable', `Deletes ${name}, which git cannot bring back`);
  } else if (
    site.remote ||
    (/^\*/.test(baseName(path)) && !places.inWorkspace(path) && path.split('/').length < 6)
  ) {
    site.flag('files.delete-valuable', `Deletes ${name}, outside the project`);
  }
}
