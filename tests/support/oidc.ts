import { once } from 'node:events';
import { createServer } from 'node:http';
import Provider from 'oidc-provider';

/** A real OpenID provider on loopback. It signs in whoever `user` is, with no form, once the gateway is registered. */
export async function startProvider() {
  const server = createServer().unref();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const issuer = `http://127.0.0.1:${server.address().port}`;
  const client = { client_id: 'doorward', client_secret: 'a client secret for tests' };
  const state = { user: {} };
  function register(gatewayUrl) {
    const provider = new Provider(issuer, {
      clients: [{ ...client, redirect_uris: [`${gatewayUrl}/api/auth/callback/oidc`] }],
      claims: { email: ['email', 'email_verified'], profile: ['name', 'groups', 'preferred_username'] },
      cookies: { keys: ['a cookie key for tests'] },
      features: { devInteractions: { enabled: false } },
      ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
      findAccount: (_context, sub) => ({ accountId: sub, claims: () => ({ sub, ...state.user }) }),
    });
    const serve = provider.callback();
    server.on('request', async (request, response) => {
      if (!request.url.startsWith('/interaction/')) return serve(request, response);
      const grant = new provider.Grant({ accountId: 'someone', clientId: client.client_id });
      grant.addOIDCScope('openid email profile');
      const result = { login: { accountId: 'someone' }, consent: { grantId: await grant.save() } };
      await provider.interactionFinished(request, response, result);
    });
  }
  function close() {
    server.close();
    server.closeAllConnections();
  }
  const env = {
    DOORWARD_OIDC_ISSUER: issuer,
    DOORWARD_OIDC_CLIENT_ID: client.client_id,
    DOORWARD_OIDC_CLIENT_SECRET: client.client_secret,
    DOORWARD_OIDC_NAME: 'Acme ID',
  };
  return Object.assign(state, { env, register, close });
}
