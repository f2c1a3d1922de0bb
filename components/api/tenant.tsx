'use client';

import { type ComponentProps, useEffect } from 'react';
import { buttonClass } from '@/components/ui';
import type { Me } from '@/lib/wire/access';
import { api, type Params, withParams } from './call';
import { useMe } from './me';

/** A link to a file of the API. It can carry no header, so its address names the tenant. */
export function DownloadLink({
  path,
  params,
  ...rest
}: ComponentProps<'a'> & { path: string; params?: Params }) {
  const href = withParams(path, { ...params, tenant: useMe().tenant.id });
  return <a download className={buttonClass()} href={href} {...rest} />;
}

/** A reload or a new tab opens in the tenant of the window that was last in use. */
export function useTenantFollowsFocus({ tenant, tenants }: Me) {
  const several = tenants.length > 1;
  useEffect(() => {
    if (!several) return;
    // If this fails, the next page says which tenant it is in, and acts in that one.
    const follow = () => api.put('/v1/me/tenant', { tenant_id: tenant.id }).catch(() => {});
    window.addEventListener('focus', follow);
    return () => window.removeEventListener('focus', follow);
  }, [several, tenant.id]);
}
