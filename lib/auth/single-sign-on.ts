import type { Profile } from 'next-auth';
import type { OIDCConfig } from 'next-auth/providers';
import { setting } from '@/lib/runtime/settings';
import { emailSchema } from '@/lib/wire/access';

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
  // The address is asked of the userinfo endpoint, since many providers leave it out of the ID token.
  return [
    { ...provider, id: 'oidc', type: 'oidc', checks: ['pkce', 'state', 'nonce'], idToken: false, client },
  ];
}

/** The address finds the account, so the provider must vouch for it. Some never say, and the owner may trust them. */
export function verifiedEmail(profile: Profile | undefined): string | undefined {
  const verified = profile?.email_verified ?? setting('DOORWARD_OIDC_TRUST_EMAIL');
  return String(verified) === 'true' ? emailSchema.safeParse(profile?.email).data : undefined;
}
