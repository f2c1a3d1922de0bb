'use client';

import { api } from '@/components/api';
import { EntryFrame } from '@/components/entry/entry-frame';
import { loadPage } from '@/components/entry/session';
import { Form } from '@/components/form';
import { CodePage } from './code-page';

const TITLE = 'Pair this device';

export function PairPage() {
  return (
    <CodePage title={TITLE} inspect={(code) => api.post('/v1/pairings/inspect', { code })}>
      {({ email, tenant_name }, code) => (
        <EntryFrame title={TITLE} description="It stays signed in until its session ends, or you revoke it.">
          <Form
            look="entry"
            action="Sign in on this device"
            submit={async () => {
              await api.post('/v1/pairings/redeem', { code });
              const { scopes } = await api.get('/v1/me');
              return loadPage(scopes.includes('read') ? '/check-in' : '/settings/notifications');
            }}
          >
            <p className="wrap-anywhere text-center">
              <span className="font-medium">{email}</span> in {tenant_name}
            </p>
          </Form>
        </EntryFrame>
      )}
    </CodePage>
  );
}
