'use client';

import { api } from '@/components/api';
import { EntryForm } from '@/components/entry/entry-form';
import { EntryFrame } from '@/components/entry/entry-frame';
import type { PairingOffer } from '@/lib/wire/team';
import { CodePage } from './code-page';

const TITLE = 'Pair this device';

export function PairPage() {
  return (
    <CodePage<PairingOffer> title={TITLE} path="/v1/pairings/inspect">
      {({ email, tenant_name }, code) => (
        <EntryFrame title={TITLE} description="It stays signed in for 30 days, or until you revoke it.">
          <EntryForm
            action="Sign in on this device"
            submit={async () => {
              await api.post('/v1/pairings/redeem', { code });
              return '/settings/notifications';
            }}
          >
            <p className="wrap-anywhere text-center">
              <span className="font-medium">{email}</span> in {tenant_name}
            </p>
          </EntryForm>
        </EntryFrame>
      )}
    </CodePage>
  );
}
