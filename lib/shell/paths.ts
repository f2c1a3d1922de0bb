// Paths are worked out as text, for a machine that may not be this one. Windows paths become `C:/…`.

const DRIVE = /^[a-z]:(?:\/|$)/i;

export const baseName = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

export const parentOf = (path: string): string => path.slice(0, Math.max(path.lastIndexOf('/'), 0)) || '/';

export const isWithin = (path: string, folder: string): boolean =>
  path === folder || path.startsWith(folder === '/' ? '/' : `${folder}/`);

const GIT_BASH_DRIVE = /^(?:\/cygdrive)?\/([a-z])(?=\/|$)/i;

function anchor(path: string, cwd: string, home: string): string {
  if (GIT_BASH_DRIVE.test(path) && (DRIVE.test(cwd) || DRIVE.test(home)))
    return path.replace(GIT_BASH_DRIVE, '$1:');
  if (path === '~' || path.startsWith('~/')) return home + path.slice(1);
  if (/^~\+(?:\/|$)/.test(path)) return cwd + path.slice(2);
  if (/^~[a-z_]/i.test(path)) return `/home/${path.slice(1)}`;
  // A path that starts with an unknown value may lie anywhere.
  return /^[/\uE000]/.test(path) || DRIVE.test(path) ? path : `${cwd}/${path}`;
}

export function resolvePath(path: string, cwd: string, home: string): string {
  const anchored = anchor(path.replaceAll('\\', '/'), cwd, home);
  const isTidy = anchored[0] === '/' && !/\/\.{0,2}(?:\/|$)|^\/proc/.test(anchored);
  if (isTidy) return anchored;
  const whole = anchored.replace(/^\/proc\/self\/root(?=\/|$)/, '/');
  const [root = '', ...rest] = whole.split('/');
  const kept: string[] = [];
  for (const segment of rest) {
    if (segment === '' || segment === '.') continue;
    const last = kept.at(-1) ?? root;
    if (segment !== '..' || last === '..' || last.includes('\uE000')) kept.push(segment);
    else kept.pop();
  }
  return [DRIVE.test(root) ? root.toUpperCase() : root, ...kept].join('/') || '/';
}

/** Matches one path segment against a pattern of `*`, `?` and `[…]`, without backtracking blow-up. */
export function globMatches(pattern: string, name: string): boolean {
  const glob = pattern.slice(0, 256).replace(/\[[^\]]*\]/g, '?');
  let at = 0;
  let star = -1;
  let resume = 0;
  for (let i = 0; i < name.length; ) {
    if (glob[at] === '*') [star, resume] = [at++, i];
    else if (glob[at] === '?' || glob[at] === name[i]) [at, i] = [at + 1, i + 1];
    else if (star >= 0) [at, i] = [star + 1, ++resume];
    else return false;
  }
  return /^\**$/.test(glob.slice(at));
}

export const isGlob = (text: string): boolean => /[*?[]/.test(text);
