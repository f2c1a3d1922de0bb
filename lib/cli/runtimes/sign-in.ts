import { createHash, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import {
  type AuthProvider,
  auth,
  extractWWWAuthenticateParams,
  type OAuthClientProvider,
  type OAuthDiscoveryState,
  type StoredOAuthClientInformation,
  type StoredOAuthTokens,
} from '@modelcontextprotocol/client';
import { messageOf } from '@/lib/core/errors';
import { openInBrowser } from '../browser';
import { readCache, writePrivate } from '../files';
import { configFolder } from '../folders';
import { warn } from '../terminal';

const PATIENCE_MINUTES = 5;

/** For a server that registers no clients by itself. */
export interface RegisteredClient {
  id?: string;
  secret?: string;
  /** Of its redirect address. 0 is any that is free. */
  port: number;
}

interface Kept {
  redirectUrl: string;
  client?: StoredOAuthClientInformation;
  tokens?: StoredOAuthTokens;
}

type Challenge = Pick<Parameters<typeof auth>[1], 'serverUrl' | 'resourceMetadataUrl' | 'scope'>;

/** Listens on loopback for the browser's return from one sign-in. */
async function listenForReturn(port: number) {
  const state = randomUUID();
  const server = createServer();
  await once(server.listen(port, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/callback`;
  const returned = new Promise<URLSearchParams | undefined>((resolve) => {
    setTimeout(() => resolve(undefined), PATIENCE_MINUTES * 60_000).unref();
    server.on('request', (request, response) => {
      const query = new URLSearchParams(request.url?.replace(/^[^?]*/, ''));
      const isOurs = query.get('state') === state;
      response.writeHead(isOurs ? 200 : 400, { 'content-type': 'text/plain', connection: 'close' });
      response.end(
        isOurs ? 'Doorward has the answer. You can close this page.' : 'Doorward did not start this sign-in.',
      );
      if (isOurs) resolve(query);
    });
  });
  return { url, state, returned, close: () => void server.close() };
}

/** OAuth for one hosted MCP server. The SDK runs the protocol; this keeps the tokens and brings in the browser. */
export class SignIn implements AuthProvider {
  /** Set while a person is signing in. */
  inBrowser?: Promise<void>;
  private renewing?: Promise<void>;
  private lastSent?: string;
  private stopListening?: () => void;
  private readonly file: string;

  constructor(
    private readonly url: URL,
    private readonly registered: RegisteredClient,
  ) {
    const name = createHash('sha256').update(url.href).digest('hex');
    this.file = join(configFolder(), 'mcp-sign-ins', `${name}.json`);
  }

  /** From the file each time, because several proxies may front the same server. */
  async token(): Promise<string | undefined> {
    this.lastSent = readCache<Kept>(this.file)?.tokens?.access_token;
    return this.lastSent;
  }

  /** Returns once there is a newer token. It does not wait for a person, who may take longer than any client waits. */
  async onUnauthorized({ response }: { response: Response }): Promise<void> {
    const { resourceMetadataUrl, scope } = extractWWWAuthenticateParams(response);
    // A refresh token may be good for one use only.
    this.renewing ??= this.renew({ serverUrl: this.url, resourceMetadataUrl, scope }).finally(() => {
      this.renewing = undefined;
    });
    await this.renewing;
  }

  close(): void {
    this.stopListening?.();
  }

  private async renew(challenge: Challenge): Promise<void> {
    const kept = readCache<Kept>(this.file);
    if (kept?.tokens && kept.tokens.access_token !== this.lastSent) return;
    if (!this.inBrowser) {
      if (kept?.tokens?.refresh_token && (await auth(this.providerFor(kept), challenge)) === 'AUTHORIZED')
        return;
      this.inBrowser = this.askPerson(challenge).finally(() => {
        this.inBrowser = undefined;
      });
      this.inBrowser.catch((error) => warn(`The sign-in failed: ${messageOf(error)}`));
    }
    throw new Error(
      'It wants its user to sign in: in the browser that opened, or with "doorward mcp-proxy --sign-in".',
    );
  }

  private async askPerson(challenge: Challenge): Promise<void> {
    const { id, secret, port } = this.registered;
    const back = await listenForReturn(port);
    this.stopListening = back.close;
    // A client is registered with its port, so one from an earlier sign-in is of no use.
    const client = id ? { client_id: id, client_secret: secret } : undefined;
    const provider: OAuthClientProvider = {
      ...this.providerFor({ redirectUrl: back.url, client }),
      state: () => back.state,
      redirectToAuthorization: ({ protocol, href }) => {
        if (!/^https?:$/.test(protocol)) throw new Error('Its sign-in page is not a web address.');
        warn(`Sign in to ${this.url.host}: ${href}`);
        openInBrowser(href);
      },
    };
    try {
      await auth(provider, challenge);
      const query = await back.returned;
      if (!query) throw new Error(`Nobody signed in within ${PATIENCE_MINUTES} minutes.`);
      const authorizationCode = query.get('code');
      if (!authorizationCode) throw new Error(`It refused the sign-in (${query.get('error')}).`);
      await auth(provider, { ...challenge, authorizationCode, iss: query.get('iss') ?? undefined });
    } finally {
      back.close();
    }
  }

  /** It writes only new tokens, so a sign-in that fails loses nothing. */
  private providerFor({ redirectUrl, client, tokens }: Kept): OAuthClientProvider {
    let verifier = '';
    let discovery: OAuthDiscoveryState | undefined;
    return {
      redirectUrl,
      clientMetadata: {
        client_name: 'Doorward MCP proxy',
        redirect_uris: [redirectUrl],
        grant_types: ['authorization_code', 'refresh_token'],
        response_types: ['code'],
        token_endpoint_auth_method: 'none',
      },
      clientInformation: () => client,
      saveClientInformation(saved) {
        client = saved;
      },
      tokens: () => tokens,
      saveTokens: (saved) =>
        writePrivate(this.file, JSON.stringify({ redirectUrl, client, tokens: saved }), { durable: true }),
      invalidateCredentials() {
        tokens = undefined;
      },
      codeVerifier: () => verifier,
      saveCodeVerifier(saved) {
        verifier = saved;
      },
      discoveryState: () => discovery,
      saveDiscoveryState(saved) {
        discovery = saved;
      },
      redirectToAuthorization: () => undefined,
    };
  }
}
