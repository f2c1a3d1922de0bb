'use client';

import { Command } from 'cmdk';
import { Bot, Building2, Hand, type LucideIcon, Search, SunMoon } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { useTheme } from 'next-themes';
import { Dialog } from 'radix-ui';
import { useState } from 'react';
import { useList, useMe, withParams } from '@/components/api';
import { switchTenant } from '@/components/entry/session';
import { humanize, Kbd, overlayClass } from '@/components/ui';
import { THEMES } from './menus';
import { placesFor } from './places';

interface Choice {
  id: string;
  label: string;
  icon: LucideIcon;
  run: () => void;
}

function useChoices(search: string): [string, Choice[]][] {
  const router = useRouter();
  const me = useMe();
  const { setTheme } = useTheme();
  const held = useList('/v1/requests', { status: 'held', limit: 5 }).data ?? [];
  const agents = useList('/v1/agents').data ?? [];

  const go = (href: string, label: string, icon: LucideIcon): Choice => ({
    id: href,
    label,
    icon,
    run: () => router.push(href),
  });
  const groups: Record<string, Choice[]> = {
    'Go to': placesFor(me).flatMap(({ pages, icon }) =>
      pages.map(({ href, label }) => go(href, label, icon)),
    ),
    Waiting: held.map(({ id, sentence }) => go(`/requests/${id}`, sentence, Hand)),
    Agents: agents.map(({ id, name }) => go(`/agents/${id}`, name, Bot)),
    Tenants: me.tenants
      .filter(({ id }) => id !== me.tenant.id)
      .map(({ id, name }) => ({
        id,
        label: `Switch to ${name}`,
        icon: Building2,
        run: () => switchTenant(id),
      })),
    Theme: THEMES.map((id) => ({
      id,
      label: `${humanize(id)} theme`,
      icon: SunMoon,
      run: () => setTheme(id),
    })),
  };

  const words = search.toLowerCase().split(/\s+/);
  const matches = ({ label }: Choice) => words.every((word) => label.toLowerCase().includes(word));
  const found = Object.entries(groups).map(([name, choices]): [string, Choice[]] => [
    name,
    choices.filter(matches),
  ]);
  const q = search.trim();
  if (q) found.push(['History', [go(withParams('/history', { q }), `Search for “${q}”`, Search)]]);
  return found.filter(([, choices]) => choices.length > 0);
}

function Choices({ close }: { close: () => void }) {
  const [search, setSearch] = useState('');
  return (
    <Command label="Search or go to" shouldFilter={false} loop vimBindings={false}>
      <div className="flex items-center gap-2.5 border-b px-4">
        <Search aria-hidden className="size-4 text-subtle" />
        <Command.Input
          value={search}
          onValueChange={setSearch}
          placeholder="Search requests, or go to a page"
          className="h-12 min-w-0 flex-1 outline-none max-md:text-lg"
        />
        <Kbd>Esc</Kbd>
      </div>
      <Command.List className="max-h-[min(24rem,60dvh)] scroll-py-2 overflow-y-auto p-1.5 **:[[cmdk-group-heading]]:px-2.5 **:[[cmdk-group-heading]]:py-1.5 **:[[cmdk-group-heading]]:text-subtle **:[[cmdk-group-heading]]:text-xs">
        {useChoices(search).map(([name, choices]) => (
          <Command.Group key={name} heading={name}>
            {choices.map(({ id, label, icon: Icon, run }) => (
              <Command.Item
                key={id}
                value={id}
                onSelect={() => {
                  close();
                  run();
                }}
                className="flex h-9 cursor-pointer items-center gap-2.5 rounded-md px-2.5 text-sm aria-selected:bg-selected max-md:h-11"
              >
                <Icon aria-hidden className="size-4 shrink-0 text-subtle" strokeWidth={1.75} />
                <span className="truncate">{label}</span>
              </Command.Item>
            ))}
          </Command.Group>
        ))}
      </Command.List>
    </Command>
  );
}

/** Goes places and finds things. It decides nothing. */
export function Palette({ open, close }: { open: boolean; close: () => void }) {
  return (
    <Dialog.Root open={open} onOpenChange={close}>
      <Dialog.Portal>
        <Dialog.Overlay className={overlayClass} />
        <Dialog.Content
          aria-describedby={undefined}
          className="fixed inset-x-3 top-[12dvh] z-50 mx-auto max-w-xl animate-appear overflow-hidden rounded-xl bg-raised shadow-float"
        >
          <Dialog.Title className="sr-only">Command palette</Dialog.Title>
          <Choices close={close} />
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
