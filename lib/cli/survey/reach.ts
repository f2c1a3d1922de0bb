import { saysProduction } from '@/lib/judges/tool-call/environment';
import type { Destination } from '@/lib/wire/survey';

export type Place = Pick<Destination, 'name' | 'source' | 'reach'>;

export const isLoopback = (host: string): boolean =>
  /^(?:(?:[\w-]+\.)*localhost|127(?:\.\d+){3}|0\.0\.0\.0|\[?::1\]?|(?:host|kubernetes)\.docker\.internal)$/i.test(
    host,
  );

/** The host of an address, without its user, password or port. */
export const hostIn = (address: string): string =>
  /^(?:[\w+:.-]+:\/\/)?(?:.*@)?(\[[^\]]*\]|[^:/?;]*)/.exec(address)?.[1] ?? '';

/** What lies on this machine is local, unless one of its names says production: it may be a tunnel. */
export function placeNamed(
  name: string,
  source: string,
  isLocal: boolean,
  aliases: (string | undefined)[] = [],
): Place {
  const isProduction = [name, ...aliases].some((each) => each !== undefined && saysProduction(each));
  return { name, source, reach: isProduction ? 'production' : isLocal ? 'local' : 'remote' };
}

export const gravest = (places: Place[]): Place | undefined =>
  places.find(({ reach }) => reach === 'production') ??
  places.find(({ reach }) => reach === 'remote') ??
  places[0];
