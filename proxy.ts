import { type NextRequest, NextResponse } from 'next/server';

/** While developing, React rebuilds the server's stack traces with `eval`. */
const EVAL = process.env.NODE_ENV === 'development' ? " 'unsafe-eval'" : '';

function contentSecurityPolicy(nonce: string): string {
  return [
    "default-src 'self'",
    `script-src 'self' 'nonce-${nonce}' 'strict-dynamic'${EVAL}`,
    // Menus, charts and toasts place themselves with style attributes.
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data:",
    "worker-src 'self'",
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
  ].join('; ');
}

/** Gives each page its security headers, and the layout its nonce and address. */
export function proxy(request: NextRequest) {
  const nonce = btoa(crypto.randomUUID());
  const policy = contentSecurityPolicy(nonce);
  const headers = new Headers(request.headers);
  headers.set('content-security-policy', policy);
  headers.set('x-nonce', nonce);
  headers.set('x-pathname', `${request.nextUrl.pathname}${request.nextUrl.search}`);
  const response = NextResponse.next({ request: { headers } });
  response.headers.set('content-security-policy', policy);
  response.headers.set('x-frame-options', 'DENY');
  response.headers.set('x-content-type-options', 'nosniff');
  response.headers.set('referrer-policy', 'same-origin');
  return response;
}

// Next.js buffers the body of whatever passes through here, so a call with one passes only if it asks for a page.
export const config = {
  matcher: [
    {
      source: '/((?!v1/|_next/|livez$|.*\\.\\w+$).*)',
      missing: [
        { type: 'header', key: 'content-length' },
        { type: 'header', key: 'transfer-encoding' },
      ],
    },
    { source: '/((?!v1/).*)', has: [{ type: 'header', key: 'accept', value: '.*text/html.*' }] },
  ],
};
