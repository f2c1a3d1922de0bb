import { headers } from 'next/headers';
import { redirect } from 'next/navigation';
import type { ReactNode } from 'react';
import { signInPath } from '@/components/entry/paths';
import { Shell } from '@/components/shell/shell';
import { currentPerson } from '@/lib/auth/current-person';

export default async function ConsoleLayout({ children }: { children: ReactNode }) {
  const path = (await headers()).get('x-pathname') ?? '/';
  const me = await currentPerson(path);
  if (!me) redirect(signInPath(path));
  return <Shell initialMe={me}>{children}</Shell>;
}
