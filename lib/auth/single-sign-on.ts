import type { Profile } from 'next-auth';
import type { OIDCConfig } from 'next-auth/providers';
import { isRecord } from '@/lib/core/json';
import { ROLES, type Role } from '@/lib/core/vocabulary';
import { listSetting, setting } from '@/lib/runtime/settings';
import { emailSchema, groupSchema, nameSchema } from '@/lib/wire/access';

/** The OpenID Connect provider that the server's owner has set up, if any. */
export function singleSignOn() {
  const [issuer, clientId] = [setting('DOORWARD_OIDC_ISSUER'), setting('DOORWARD_OIDC_CLIENT_ID')];
  if (!issuer || !clientId) return undefined;
  const name = setting('DOORWARD_OIDC_NAME') ?? 'single sign-on';
  return { issuer, clientId, clientSecret: setting('DOORWARD_OIDC_CLIENT_SECRET'), name };
}

export function oidcProviders(): OIDCConfig<Profile>[] {
  const provider = singleSignOn();
  if (!provider) return [];
  const client = { token_endpoint_auth_method: provider.clientSecret ? 'client_secret_basic' : 'none' };
  const authorization = { params: { scope: setting('DOORWARD_OIDC_SCOPES') ?? 'openid profile email' } };
  // The address is asked of the userinfo endpoint, since many providers leave it out of the ID token.
  return [
    {
      ...provider,
      id: 'oidc',
      type: 'oidc',
      checks: ['pkce', 'state', 'nonce'],
      idToken: false,
      client,
      authorization,
    },
  ];
}

export function passwordsAreOff(): boolean {
  const value = setting('DOORWARD_PASSWORDS') ?? 'on';
  if (value !== 'on' && value !== 'off')
    throw new Error(`DOORWARD_PASSWORDS must be on or off, not "${value}".`);
  if (value === 'off' && !singleSignOn())
    throw new Error(
      'DOORWARD_PASSWORDS=off needs DOORWARD_OIDC_ISSUER and DOORWARD_OIDC_CLIENT_ID, or nobody could sign in.',
    );
  return value === 'off';
}

interface Mapping {
  theirs: string;
  role?: Role;
  group?: string;
}

/** From `Engineering=member, SRE=operator, SRE=group:on-call`. */
export function groupMappings(): Mapping[] {
  const pairs =
    setting('DOORWARD_OIDC_GROUPS')
      ?.split(/[,\n]/)
      .filter((pair) => pair.trim()) ?? [];
  return pairs.map((pair) => {
    const [, theirs = '', prefix, ours] = /^(.+)=\s*(group:)?(.+)$/.exec(pair.trim().toLowerCase()) ?? [];
    const role = prefix ? undefined : ROLES.find((name) => name === ours);
    const group = prefix && groupSchema.safeParse(ours).data;
    if (role || group) return { theirs: theirs.trim(), role, group };
    throw new Error(`DOORWARD_OIDC_GROUPS: "${pair.trim()}" must read GROUP=ROLE or GROUP=group:NAME.`);
  });
}

type Claims = Record<string, unknown>;

/** Entra names groups in the ID token alone, and others the address only in the profile. next-auth has checked both. */
export function claimsOf(profile: Profile | undefined, idToken: string | undefined): Claims {
  const payload = idToken?.split('.')[1];
  return { ...(payload && JSON.parse(Buffer.from(payload, 'base64url').toString())), ...profile };
}

/** The address finds the account, so the provider must vouch for it. Entra never does, and the owner may trust it. */
function verifiedEmail({
  email,
  email_verified,
  xms_edov,
  preferred_username,
  upn,
}: Claims): string | undefined {
  const isTrusted = setting('DOORWARD_OIDC_TRUST_EMAIL') === 'true';
  if (String(email_verified ?? xms_edov ?? isTrusted) !== 'true') return undefined;
  const candidates = isTrusted ? [email, upn, preferred_username] : [email];
  return candidates.map((each) => emailSchema.safeParse(each).data).find(Boolean);
}

/** What the provider says of a person, in our words. */
export interface Identity {
  email: string;
  name?: string;
  /** Their domain or one of their groups is listed. */
  isListed: boolean;
  /** The highest that their groups map to. */
  role?: Role;
  /** Absent when the provider says that they have too many to name. */
  groups?: string[];
}

export function identityOf(claims: Claims): Identity | undefined {
  const email = verifiedEmail(claims);
  if (!email) return undefined;
  const claim = setting('DOORWARD_OIDC_GROUPS_CLAIM') ?? 'groups';
  const theirs = [claims[claim] ?? []].flat().map((name) => String(name).toLowerCase());
  const matched = groupMappings().filter((mapping) => theirs.includes(mapping.theirs));
  const isElsewhere = isRecord(claims._claim_names) && claim in claims._claim_names;
  const isOfDomain = (domain: string) => email.endsWith(`@${domain.toLowerCase().replace(/^@/, '')}`);
  return {
    email,
    name: nameSchema.safeParse(claims.name).data,
    isListed: matched.length > 0 || listSetting('DOORWARD_OIDC_DOMAINS').some(isOfDomain),
    role: ROLES.findLast((role) => matched.some((mapping) => mapping.role === role)),
    groups: isElsewhere ? undefined : matched.flatMap(({ group }) => group ?? []),
  };
}
