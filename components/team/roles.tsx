import type { ComponentProps } from 'react';
import { humanize, Select } from '@/components/ui';
import { ROLES, type Role } from '@/lib/core/vocabulary';

export const ROLE_HINTS: Record<Role, string> = {
  member: "A member connects agents of their own, and sees and decides only those agents' requests.",
  viewer: 'A viewer sees requests, and can connect agents of their own.',
  reviewer: 'A reviewer sees and labels requests.',
  operator: 'An operator approves and denies held requests.',
  admin: 'An admin decides requests, and manages policy, keys and people.',
};

export function RoleSelect({
  onPick,
  ...rest
}: ComponentProps<typeof Select> & { onPick: (role: Role) => void }) {
  return (
    <Select {...rest} onChange={(event) => onPick(event.target.value as Role)}>
      {ROLES.map((role) => (
        <option key={role} value={role}>
          {humanize(role)}
        </option>
      ))}
    </Select>
  );
}
