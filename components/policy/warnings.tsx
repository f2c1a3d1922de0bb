'use client';

import { useQuery } from '@tanstack/react-query';
import { api } from '@/components/api';
import { Notice } from '@/components/ui';
import type { JsonObject } from '@/lib/core/json';

/** Where a policy would not do what it reads as, with the people and agents of today. */
export function PolicyWarnings({ document }: { document: JsonObject }) {
  const { data } = useQuery({
    queryKey: ['policy-warnings', document],
    queryFn: () => api.post('/v1/policy/warnings', { document }),
  });
  if (!data?.warnings.length) return null;
  return (
    <Notice tone="warn" title="This policy does not do all that it says">
      {data.warnings.map((warning) => (
        <span key={warning} className="wrap-anywhere block">
          {warning}
        </span>
      ))}
    </Notice>
  );
}
