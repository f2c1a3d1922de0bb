import { randomUUID } from 'node:crypto';

export const ADMIN = {
  email: 'admin@example.test',
  password: 'a long test password',
  token: 'instance-admin-token-for-tests',
};

export const ADMIN_SETTINGS = {
  DOORWARD_ADMIN_EMAIL: ADMIN.email,
  DOORWARD_ADMIN_PASSWORD: ADMIN.password,
  DOORWARD_ADMIN_TOKEN: ADMIN.token,
  DOORWARD_RATE_LIMIT: '0',
};

export const bash = (command, rest = {}) => ({
  kind: 'tool_call',
  tool: 'Bash',
  input: { command },
  cwd: '/home/dev/project',
  ...rest,
});

/** Held by the default policy. It is only ever sent as text. */
export const RISKY = 'git push --force origin main';

/** `GET /v1/me` and so on, for each operation of an OpenAPI document. */
export const operationsIn = ({ paths }) =>
  Object.entries(paths).flatMap(([path, methods]) =>
    Object.keys(methods).map((method) => `${method.toUpperCase()} ${path}`),
  );

/** Calls the API with a key or with headers. `get` and the rest throw unless it is a 2xx; `send` never does. */
export function caller(url, credential) {
  const identity = typeof credential === 'string' ? { authorization: `Bearer ${credential}` } : credential;
  async function send(method, path, body, headers = {}) {
    const response = await fetch(`${url}${path}`, {
      method,
      headers: { ...identity, ...(body !== undefined && { 'content-type': 'application/json' }), ...headers },
      body: typeof body === 'string' || body === undefined ? body : JSON.stringify(body),
      redirect: 'manual',
    });
    const text = await response.text();
    const isJson = /[/+]json\b/.test(response.headers.get('content-type') ?? '');
    return {
      status: response.status,
      headers: response.headers,
      text,
      body: isJson ? JSON.parse(text) : text,
    };
  }
  const expecting = (method) => async (path, body, headers) => {
    const reply = await send(method, path, body, headers);
    if (reply.status >= 300) throw new Error(`${method} ${path}: ${reply.status} ${reply.text}`);
    return reply.body;
  };
  return {
    url,
    token: typeof credential === 'string' ? credential : undefined,
    send,
    get: expecting('GET'),
    post: expecting('POST'),
    put: expecting('PUT'),
    patch: expecting('PATCH'),
    delete: expecting('DELETE'),
  };
}

/** A tenant's usual cast, from its admin key. */
export async function tenantOf(url, adminToken) {
  const admin = caller(url, adminToken);
  const key = async (scopes, rest = {}) => {
    const { id, token, agent_id } = await admin.post('/v1/keys', { name: scopes.join('-'), scopes, ...rest });
    return { ...caller(url, token), id, agentId: agent_id };
  };
  const [agent, operator, me] = await Promise.all([
    key(['request'], { name: 'agent' }),
    key(['approve', 'read'], { name: 'operator' }),
    admin.get('/v1/me'),
  ]);
  const decide = (verdict) => (request, rest) =>
    operator.post(`/v1/requests/${request.id}/decision`, { verdict, digest: request.digest, ...rest });
  return {
    id: me.tenant.id,
    url,
    admin,
    agent,
    operator,
    key,
    submit: (proposal, headers) => agent.post('/v1/requests', proposal, headers),
    approve: decide('approve'),
    deny: decide('deny'),
    async setPolicy(document) {
      return admin.put('/v1/policy', { version: (await admin.get('/v1/policy')).version, document });
    },
    /** The oldest held request, as soon as there is one. */
    async nextHeld() {
      for (const deadline = Date.now() + 50_000; Date.now() < deadline; ) {
        const { items } = await admin.get('/v1/requests?status=held');
        if (items.length > 0) return items.at(-1);
        await new Promise((resolve) => setTimeout(resolve, 50));
      }
      throw new Error('No request was held.');
    },
  };
}

export async function createTenant(url, name = `Tenant ${randomUUID().slice(0, 8)}`) {
  const { admin_token } = await caller(url, ADMIN.token).post('/v1/tenants', { name });
  return tenantOf(url, admin_token);
}

/** Signs in as a browser does. Gives a caller with the session's cookie, and `error` if there is none. */
export async function signIn(url, { email, password } = ADMIN, headers = {}) {
  const cookiesOf = (response) =>
    response.headers
      .getSetCookie()
      .map((cookie) => cookie.split(';')[0])
      .join('; ');
  const csrf = await fetch(`${url}/api/auth/csrf`);
  const reply = await fetch(`${url}/api/auth/callback/credentials`, {
    method: 'POST',
    headers: { ...headers, cookie: [cookiesOf(csrf), headers.cookie].filter(Boolean).join('; ') },
    body: new URLSearchParams({ email, password, csrfToken: (await csrf.json()).csrfToken }),
    redirect: 'manual',
  });
  const cookie = `${cookiesOf(csrf)}; ${cookiesOf(reply)}`;
  const error = new URL(reply.headers.get('location')).searchParams.get('code');
  return { ...caller(url, { cookie, origin: url }), cookie, error };
}
