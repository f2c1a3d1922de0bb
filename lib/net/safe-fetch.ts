import { lookup } from 'node:dns/promises';
import ipaddr from 'ipaddr.js';
import { badInput } from '@/lib/core/errors';
import { listSetting } from '@/lib/runtime/settings';
import { fetchOutside, type OutgoingInit, proxyFor } from './outgoing';

export type Resolver = (hostname: string) => Promise<{ address: string; family: number }[]>;

const systemResolver: Resolver = (hostname) => lookup(hostname, { all: true });

function isAllowed(hostname: string, address: string): boolean {
  const parsed = ipaddr.process(address);
  // `::a.b.c.d` reaches IPv4 on some systems, and the library counts it as public.
  const wrapsIpv4 = parsed.kind() === 'ipv6' && parsed.match(ipaddr.parseCIDR('::/96'));
  if (parsed.range() === 'unicast' && !wrapsIpv4) return true;
  return listSetting('DOORWARD_ALLOW_PRIVATE').some((entry) => {
    if (!ipaddr.isValidCIDR(entry)) return entry.toLowerCase() === hostname || entry === parsed.toString();
    const range = ipaddr.parseCIDR(entry);
    return range[0].kind() === parsed.kind() && parsed.match(range);
  });
}

const LOCAL_NAME = /^[^.]*\.?$|\.(localhost|local|localdomain|internal|lan|corp|home\.arpa)\.?$/;

/** Resolves an address that a tenant entered, and refuses it unless all that it resolves to is public. */
export async function resolvePublic(address: string | URL, resolve: Resolver = systemResolver) {
  const url = URL.canParse(String(address)) ? new URL(address) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) throw badInput('The address must be an http or https URL.');
  if (url.username || url.password) throw badInput('The address must not contain a user name or password.');
  const hostname = url.hostname.replace(/^\[|\]$/g, '');
  const addresses = ipaddr.isValid(hostname)
    ? [{ address: hostname, family: hostname.includes(':') ? 6 : 4 }]
    : await resolve(hostname).catch(() => []);
  // Behind a proxy, often only the proxy can resolve outside names.
  const isLeftToProxy = proxyFor(url) !== undefined && !LOCAL_NAME.test(hostname);
  if (addresses.length === 0 && !isLeftToProxy)
    throw badInput(`${hostname} cannot be found in DNS.`, 'unknown_host');
  if (!addresses.every((found) => isAllowed(hostname, found.address))) {
    throw badInput(
      `${hostname} is on a private network. The server's owner can allow it in DOORWARD_ALLOW_PRIVATE.`,
      'private_address',
    );
  }
  return { url, addresses };
}

export interface SafeInit extends OutgoingInit {
  resolve?: Resolver;
}

/**
 * `fetch` for addresses that a tenant entered. It connects to the very addresses that it checked, so DNS cannot
 * change its mind in between, and it follows no redirect. A proxy looks the name up again, under its own rules.
 */
export async function safeFetch(
  address: string | URL,
  { resolve, ...init }: SafeInit = {},
): Promise<Response> {
  const { url, addresses } = await resolvePublic(address, resolve);
  return fetchOutside(url, init, {
    connect: { autoSelectFamily: true, lookup: (_hostname, _options, done) => done(null, addresses) },
  });
}
