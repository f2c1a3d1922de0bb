import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import manifest from '@/package.json' with { type: 'json' };

export const VERSION: string = manifest.version;

/** An environment variable; an empty one counts as unset. */
export const setting = (name: string): string | undefined => process.env[name] || undefined;

export function numberSetting(name: string, fallback: number): number {
  const text = setting(name);
  if (text === undefined) return fallback;
  if (!/^\d+$/.test(text)) throw new Error(`${name} must be a whole number, not "${text}".`);
  return Number(text);
}

export const listSetting = (name: string): string[] =>
  setting(name)
    ?.split(/[\s,]+/)
    .filter(Boolean) ?? [];

export const host = (): string => setting('DOORWARD_HOST') ?? '127.0.0.1';
export const port = (): number => numberSetting('PORT', 8787);
export const rateLimit = (): number => numberSetting('DOORWARD_RATE_LIMIT', 6000);

export const isLoopback = (hostname: string): boolean =>
  /^(localhost|127(\.\d{1,3}){3}|::1|\[::1\])$/i.test(hostname);

export function configuredUrl(): string | undefined {
  const url = setting('DOORWARD_URL');
  if (url && !(/^https?:\/\//i.test(url) && URL.canParse(url))) {
    throw new Error(`DOORWARD_URL must be an http or https address, not "${url}".`);
  }
  return url && new URL(url).origin;
}

export function subPathWarning(): string | undefined {
  const [origin, given] = [configuredUrl(), setting('DOORWARD_URL')];
  if (!given || new URL(given).pathname === '/') return undefined;
  return `The path in DOORWARD_URL is ignored: Doorward cannot run under a sub-path, and links go to ${origin}.`;
}

/** Where people reach the console, for links. */
export function publicUrl(): string {
  const bound = host();
  const isLocal = ['127.0.0.1', 'localhost', '0.0.0.0', '::'].includes(bound);
  const name = isLocal ? 'localhost' : bound.includes(':') ? `[${bound}]` : bound;
  return configuredUrl() ?? `http://${name}:${port()}`;
}

export function dataDir(): string {
  const dataHome = setting('XDG_DATA_HOME') ?? join(/* turbopackIgnore: true */ homedir(), '.local', 'share');
  return resolve(/* turbopackIgnore: true */ setting('DOORWARD_DATA_DIR') ?? `${dataHome}/doorward`);
}

export const packageRoot = (): string => setting('DOORWARD_PACKAGE_ROOT') ?? process.cwd();
