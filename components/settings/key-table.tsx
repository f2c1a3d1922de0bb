'use client';

import { api, useAction } from '@/components/api';
import { FormDialog } from '@/components/form';
import { Badge, Button, Confirm, CopyLine, RelativeTime, Table, Td, Th } from '@/components/ui';
import type { Key, NewKey } from '@/lib/wire/access';

export const showKey = ({ token }: NewKey) => ({
  title: 'Copy your key',
  description: 'It is shown only now: Doorward keeps just its hash.',
  content: <CopyLine text={token} />,
});

/** It stays mounted once its key is revoked, for it is then showing the new one. */
function Rotate({ id, name, revoked_at }: Key) {
  return (
    <FormDialog
      trigger={
        !revoked_at && (
          <Button size="sm" aria-label={`Rotate ${name}`}>
            Rotate
          </Button>
        )
      }
      title={`Rotate ${name}?`}
      description="You get a new key with the same name and scopes. The old one is refused from now on."
      action="Rotate key"
      submit={() => api.post(`/v1/keys/${id}/rotate`)}
      result={showKey}
    />
  );
}

function Revoke({ id, name }: Key) {
  const revoke = useAction(() => api.delete(`/v1/keys/${id}`), { quiet: true });
  return (
    <Confirm
      trigger={
        <Button size="sm" aria-label={`Revoke ${name}`}>
          Revoke
        </Button>
      }
      title={`Revoke ${name}?`}
      description="Whatever uses this key is refused from now on. This cannot be undone."
      action="Revoke key"
      danger
      onConfirm={revoke.mutateAsync}
    />
  );
}

export function KeyTable({ keys }: { keys: Key[] }) {
  return (
    <Table label="Keys">
      <thead>
        <tr>
          <Th>Name</Th>
          <Th>Scopes</Th>
          <Th className="max-lg:hidden">Made by</Th>
          <Th className="max-lg:hidden">Created</Th>
          <Th className="max-md:hidden">Last used</Th>
          <Th>
            <span className="sr-only">Actions</span>
          </Th>
        </tr>
      </thead>
      <tbody>
        {keys.map((key) => (
          <tr key={key.id} className="text-subtle">
            <Td>
              <p
                className={
                  key.revoked_at ? 'wrap-anywhere line-through' : 'wrap-anywhere font-medium text-fg'
                }
              >
                {key.name}
              </p>
              <code className="text-xs">{key.prefix}…</code>
            </Td>
            <Td>
              <div className="flex flex-wrap gap-1">
                {key.scopes.map((scope) => (
                  <Badge key={scope}>{scope}</Badge>
                ))}
              </div>
            </Td>
            <Td className="max-lg:hidden">{key.person?.name ?? 'The server'}</Td>
            <Td className="max-lg:hidden">
              <RelativeTime at={key.created_at} />
            </Td>
            <Td className="max-md:hidden">
              {key.last_used_at ? <RelativeTime at={key.last_used_at} /> : 'Never'}
            </Td>
            <Td>
              <div className="flex flex-wrap justify-end gap-2">
                <Rotate {...key} />
                {key.revoked_at ? <Badge>Revoked</Badge> : <Revoke {...key} />}
              </div>
            </Td>
          </tr>
        ))}
      </tbody>
    </Table>
  );
}
