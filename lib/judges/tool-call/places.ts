import { knownClients } from '@/lib/core/coding-clients';
import { hasHole } from '@/lib/shell/holes';
import { listed } from '@/lib/shell/options';
import { baseName, globMatches, isGlob, isWithin, parentOf, resolvePath } from '@/lib/shell/paths';
import type { ToolCall } from '@/lib/wire/kinds/tool-call';

const HOME = /^(?:\/(?:home|Users)\/[^/]+|\/root|(?:[A-Z]:|(?:\/mnt)?\/[a-z])\/Users\/[^/]+)(?=\/|$)/i;
const ROOT = /^(?:\/|[A-Z]:|(?:\/mnt)?\/[a-z])$/;
const SYSTEM =
  /^(?:\/private)?\/(?:etc|usr|bin|sbin|lib(?:32|64)?|boot|dev|proc|sys|var|opt|srv|run|snap|nix|System|Library|Applications)(?=\/|$)|^[A-Z]:\/(?:Windows|Program Files[^/]*|ProgramData)(?=\/|$)/i;
const TEMP =
  /^(?:(?:\/private)?(?:\/tmp|\/var\/tmp|\/var\/folders\/[^/]+\/[^/]+\/T)|\/dev\/shm|[A-Z]:(?:\/Windows|\/Users\/[^/]+\/AppData\/Local)?\/Temp)(?=\/|$)/i;

/** Folders and files that a tool made and can make again, wherever they lie. */
const GENERATED = `node_modules __pycache__ .pytest_cache .mypy_cache .ruff_cache .tox .nox .venv venv .eggs .hypothesis
  .ipynb_checkpoints htmlcov .coverage .next .nuxt .output .svelte-kit .astro .angular .docusaurus .expo .turbo .vite
  .parcel-cache .cache .eslintcache .nyc_output .gradle .dart_tool .build _build .stack-work dist-newstyle zig-out
  .zig-cache zig-cache DerivedData Pods CMakeFiles CMakeCache.txt bower_components storybook-static playwright-report
  test-results .terraform .serverless cdk.out .aws-sam .sass-cache .jekyll-cache _site .DS_Store Thumbs.db .pnpm-store`;
const GENERATED_FILE = /\.(?:py[co]|o|class|tsbuildinfo|egg-info|orig|rej|swp)$|^cmake-build-/;
/** Names that mean output in a project, and could mean anything elsewhere. */
const OUTPUT = 'out obj bin tmp temp .tmp .temp logs cache deps vendor generated';
const SCRATCH =
  /^(?:\.?te?mp[-_.].*|test[-_](?:out(?:put)?|te?mp)|(?:[\w-]+[-_.])?(?:test|tmp|temp|scratch)(?:s|db|\d+|[-_.*][\w*-]*)?\.(?:db|sqlite3?)|test\w*\.(?:db|sqlite3?))$/;
const BUILD = /^(?:build|dist|target|coverage)(?:[-_.*][\w*-]*)?$|^\w+[-_]dist$/;
const HOME_CACHE =
  /^\/(?:Library\/Caches\/.|\.npm\/_|\.cargo\/registry|\.m2\/repository|go\/pkg\/mod|\.bun\/install\/cache)/;

const ENV_FILE = /^(?:\.env(?:[.*_-].*)?|[\w*-]+\.env|\.dev\.vars)$/i;
const TEMPLATE = /[._-](?:example|sample|template|tmpl|tpl|dist|defaults?|schema|pub|md|ts)(?:\.|$)/i;
const SECRET_NAME =
  /^(?:id_(?:rsa|dsa|ecdsa|ed25519)[\w*-]*|\.?credentials\.json|secrets?\.(?:ya?ml|json|toml)|service[-_]?account[\w-]*\.json|client_secret[\w.-]*\.json|\.netrc|\.pgpass|\.git-credentials|\.pypirc|\.vault-token|\.htpasswd|kubeconfig)$|\.(?:p12|pfx|jks|keystore|kdbx|ppk|keychain(?:-db)?)$/i;
const SECRET_PLACE =
  /\/(?:\.aws(?:\/\*|\/credentials|\/sso\/.*)?|\.docker\/config\.json|\.kube(?:\/config|\/\*)?|\.gnupg(?:\/.*)?|\.password-store(?:\/.*)?|\.config\/gh\/hosts\.yml|\.config\/gcloud(?:\/.*credentials.*|\/access_tokens\.db)?|\.azure(?:\/.*token.*)?|\.codex\/auth\.json|\.cargo\/credentials(?:\.toml)?|\.gem\/credentials|\.terraform\.d\/credentials.*|Login Data|Cookies|logins\.json)$|^\/etc\/(?:g?shadow|ssh\/ssh_host_\w+_key)$|^\/proc\/[^/]+\/environ$|^(?:\/var)?\/run\/secrets\//;
const HOOK_FOLDERS = knownClients.flatMap(([, { hookFiles }]) => Object.entries(hookFiles));
const OTHER_HOOK_FILE = new RegExp(
  `/(?:${knownClients.flatMap(([, { elsewhere }]) => elsewhere?.source ?? []).join('|')})$`,
  'i',
);

export type SecretKind = 'env' | 'key' | 'ssh' | 'credentials';

/** Whether the path's first segments match all of the folder's. Either may hold wildcards. */
function liesIn(path: string, folder: string, isPattern = isGlob(path)): boolean {
  const [lower, inner] = [path.toLowerCase(), folder.toLowerCase()];
  if (!isPattern && !isGlob(inner)) return isWithin(lower, inner);
  const segments = lower.split('/');
  const fits = (glob: string, name: string) =>
    (glob[0] === '.' || name[0] !== '.') && globMatches(glob, name);
  return inner.split('/').every((name, i) => {
    const segment = segments[i];
    return segment !== undefined && (fits(segment, name) || fits(name, segment));
  });
}

function matchesPattern(pattern: string[], path: string[]): boolean {
  // Each step keeps the lengths of the path's beginnings that the pattern so far can match.
  let reached = [0];
  for (const glob of pattern) {
    const first = reached[0] ?? path.length + 1;
    reached =
      glob === '**'
        ? Array.from({ length: path.length + 1 - first }, (_, i) => first + i)
        : reached.filter((at) => at < path.length && globMatches(glob, path[at] ?? '')).map((at) => at + 1);
  }
  return reached.length > 0;
}

/** What each path means on the agent's machine. */
export class Places {
  readonly cwd: string;
  readonly home: string;
  readonly tmp: string;
  readonly workspace: string;
  readonly #guarded: string[];
  readonly #hookFiles: string[];

  constructor(call: ToolCall, guardPaths: string[]) {
    const { home, tmp, repo, guard_paths = [], hook_files = [] } = call.context ?? {};
    const start = call.cwd || repo?.root || '/workspace';
    this.home = resolvePath(home || HOME.exec(start.replaceAll('\\', '/'))?.[0] || '/home/user', '/', '/');
    this.cwd = resolvePath(start, '/workspace', this.home);
    const claimedTmp = this.resolve(tmp || '/tmp');
    // A temp folder that holds the home folder would make everything disposable.
    this.tmp = isWithin(this.home, claimedTmp) ? '/tmp' : claimedTmp;
    this.workspace = this.resolve(repo?.root || this.cwd);
    this.#guarded = [...guardPaths, ...guard_paths].filter(Boolean).map((path) => this.resolve(path));
    this.#hookFiles = hook_files.filter(Boolean).map((path) => this.resolve(path));
  }

  resolve(path: string, cwd = this.cwd): string {
    return resolvePath(path, cwd, this.home);
  }

  /** The shortest form that a person would recognise. */
  display(path: string): string {
    if (this.inWorkspace(path) && path !== this.workspace) return path.slice(this.workspace.length + 1);
    return path !== this.home && this.home !== '/' && isWithin(path, this.home)
      ? `~${path.slice(this.home.length)}`
      : path;
  }

  /** The rest of a path under anyone's home folder. */
  underHome(path: string): string | undefined {
    const home = isWithin(path, this.home) ? this.home : HOME.exec(path)?.[0];
    return home === undefined ? undefined : path.slice(home.length);
  }

  isRoot = (path: string): boolean => ROOT.test(path);

  holdsHome = (path: string): boolean =>
    this.underHome(path) === '' || /^(?:[A-Z]:)?\/(?:home|Users)$/i.test(path) || liesIn(this.home, path);

  holdsWorkspace = (path: string): boolean => liesIn(this.workspace, path);

  isSystemFolder = (path: string): boolean =>
    SYSTEM.exec(path)?.[0] === path ||
    /^\/(?:usr\/(?:s?bin|lib|local|share)|var\/lib)$|\/Windows\/System32$/i.test(path);

  /** A session started in `/` or the home folder has no project to be lenient about. */
  inWorkspace(path: string): boolean {
    const { workspace } = this;
    if (this.isRoot(workspace) || workspace === this.home || this.isSystemFolder(workspace)) return false;
    return isWithin(path, workspace) && workspace !== this.tmp;
  }

  isSystem = (path: string): boolean =>
    SYSTEM.test(path) &&
    !this.inWorkspace(path) &&
    this.underTemp(path) === undefined &&
    !isWithin(path, this.home);

  /** The rest of a path under a temp folder, unless it belongs to a project or home folder that lies there. */
  underTemp(path: string): string | undefined {
    const temp = isWithin(path, this.tmp) ? this.tmp : TEMP.exec(path)?.[0];
    if (temp === undefined || this.inWorkspace(path)) return undefined;
    return isWithin(this.home, temp) && isWithin(path, this.home) ? undefined : path.slice(temp.length);
  }

  /** Whether a build or an install would bring it back. */
  isDisposable(path: string): boolean {
    const inside = this.inWorkspace(path);
    const rest = inside ? path.slice(this.workspace.length) : (this.underHome(path) ?? path);
    const segments = rest.split('/');
    if (segments.includes('..') || segments.includes('.git')) return false;
    if (!inside && (this.isSystem(path) || segments[1]?.includes('*')))
      return /^\/var\/lib\/apt\/lists/.test(path);
    if (segments.some((name) => listed(GENERATED, name) || GENERATED_FILE.test(name))) return true;
    if (!inside && this.underHome(path) !== undefined && HOME_CACHE.test(rest)) return true;
    const at = segments.findIndex(
      (name) => BUILD.test(name) || (inside && (listed(OUTPUT, name) || SCRATCH.test(name))),
    );
    if (at < 0 || (!inside && at < 3)) return false;
    return !segments.slice(0, at).some((name) => hasHole(name) || (inside && listed('src lib source', name)));
  }

  secretKind(fullPath: string): SecretKind | undefined {
    // The end of a path tells, and a bounded text keeps the patterns' time bounded.
    const path = fullPath.slice(-512);
    const name = baseName(path);
    if (/\/\.ssh(?:\/|$)/i.test(path)) return /\.pub$|^known_hosts/.test(name) ? undefined : 'ssh';
    const inPackage =
      this.inWorkspace(fullPath) && fullPath.includes('/node_modules/', this.workspace.length);
    if (TEMPLATE.test(name) || inPackage) return undefined;
    if (ENV_FILE.test(name) || (/^\.[^*]/.test(name) && globMatches(name, '.env'))) return 'env';
    if (/\.(?:pem|key)$/i.test(name)) return 'key';
    const personal = listed('/.npmrc /.my.cnf /.s3cfg', this.underHome(path));
    return personal || SECRET_NAME.test(name) || SECRET_PLACE.test(path) ? 'credentials' : undefined;
  }

  /** Doorward's own keys and data; with `whole`, also a folder that holds them. */
  isGuarded(path: string, whole = false): boolean {
    if (!whole && this.#guarded.length === 0 && !/doorward|[*?[]/i.test(path)) return false;
    const rest = this.underHome(path);
    const home = rest === undefined ? this.home : path.slice(0, path.length - rest.length);
    const own = ['.config', '.local/state', '.local/share'].map((folder) => `${home}/${folder}/doorward`);
    const container = whole && !this.holdsHome(path) && !this.holdsWorkspace(path);
    const isPattern = isGlob(path);
    return [...own, ...this.#guarded].some(
      (folder) =>
        (liesIn(path, folder, isPattern) && !path.includes('**')) ||
        isWithin(path, folder) ||
        (container && liesIn(folder, path)),
    );
  }

  /** A file that connects an agent to Doorward; with `whole`, also a folder that holds one. */
  isHookFile(path: string, whole = false): boolean {
    if (OTHER_HOOK_FILE.test(path)) return true;
    if (this.#hookFiles.some((file) => liesIn(path, file) || (whole && path === parentOf(file)))) return true;
    const lower = `${path.toLowerCase()}/`;
    return HOOK_FOLDERS.some(([folder, files]) => {
      // The last, since a client keeps whole worktrees in its own folder.
      const at = lower.lastIndexOf(`/${folder}/`);
      if (at < 0) return false;
      const inFolder = files.map((file) => `${lower.slice(0, at)}/${folder}/${file}`);
      return inFolder.some((full) => liesIn(path, full) || (whole && liesIn(full, path)));
    });
  }

  /** The first of the patterns that covers the path; with `whole`, or that covers something in it. */
  protectedBy(patterns: string[], written: string, whole = false): string | undefined {
    const path = written.normalize();
    const segments = path.split('/').slice(0, 256);
    return patterns.find((typed) => {
      const pattern = typed.replaceAll('\\', '/');
      const anywhere = pattern.startsWith('**/') || (!pattern.includes('/') && isGlob(pattern));
      const full = (anywhere ? `**/${pattern}` : this.resolve(pattern, this.workspace)).normalize();
      if (matchesPattern(full.split('/'), segments)) return true;
      const fixed = full.split('/*', 1)[0] ?? '';
      return !anywhere && (whole ? liesIn(fixed, path) : !isGlob(full) && liesIn(path, full));
    });
  }
}
