import { signIn, signOut } from 'next-auth/react';
import { toast } from 'sonner';
import { api, clearTabState } from '@/components/api';
import { messageOf } from '@/lib/core/errors';
import { signInPath } from './paths';

export async function signInWithPassword(email: string, password: string): Promise<void> {
  const result = await signIn('credentials', { email, password, redirect: false });
  if (result?.code === 'throttled') throw new Error('Too many attempts. Wait a few minutes, then try again.');
  if (result?.code === 'passwords_off') throw new Error('Passwords are off here. Use single sign-on.');
  if (result?.code === 'no_tenant')
    throw new Error('This account is not a member of any tenant. Ask an admin for an invitation.');
  if (result?.error === 'CredentialsSignin') throw new Error('That email and password do not match.');
  if (!result?.ok || result.error)
    throw new Error('The server could not sign you in. Try again in a moment.');
}

/** A full page load, so that nothing of an earlier session stays in memory. It never settles: the form stays busy. */
export const loadPage = (path: string) => new Promise<never>(() => window.location.assign(path));

/** While signing out, calls under way are refused too, and that is no reason to come back to this page. */
let leaving = false;

/** The session has ended by itself: sign in, then return here. */
export function signInAgain(): void {
  const { pathname, search } = window.location;
  if (!leaving && pathname !== '/sign-in') window.location.assign(signInPath(pathname + search));
}

export async function leave(): Promise<void> {
  leaving = true;
  await signOut({ redirect: false }).catch((error) => {
    leaving = false;
    throw error;
  });
  clearTabState();
  await navigator.clearAppBadge?.().catch(() => {});
  window.location.assign('/sign-in');
}

/** Ends in a full page load, so that nothing of one tenant stays in memory while another is shown. */
export function switchTenant(tenant_id: string, next = '/queue'): void {
  api.put('/v1/me/tenant', { tenant_id }).then(
    () => window.location.assign(next),
    (error) => toast.error(messageOf(error)),
  );
}
