'use client';

import { Bell } from 'lucide-react';
import { api, useAction, useList } from '@/components/api';
import { Badge, Button, Confirm, List, ListRow, Loaded, RelativeTime, Section } from '@/components/ui';
import type { Device } from '@/lib/wire/team';
import { PairPhone } from './pair-phone';

// In this order, because each browser also names those that it descends from.
const BROWSERS = {
  Edg: 'Edge',
  Firefox: 'Firefox',
  FxiOS: 'Firefox',
  CriOS: 'Chrome',
  Chrome: 'Chrome',
  Safari: 'Safari',
};
const SYSTEMS = {
  iPhone: 'iPhone',
  iPad: 'iPad',
  Android: 'Android',
  Windows: 'Windows',
  Macintosh: 'macOS',
  CrOS: 'ChromeOS',
  Linux: 'Linux',
};
const METHODS: Record<string, string> = {
  credentials: 'Password',
  oidc: 'Single sign-on',
  pairing: 'Paired',
};

function nameOf({ user_agent }: Device): string {
  const found = [BROWSERS, SYSTEMS].flatMap(
    (names) => Object.entries(names).find(([mark]) => user_agent.includes(mark))?.[1] ?? [],
  );
  return found.join(' on ') || 'Unknown device';
}

function DeviceRow({ device }: { device: Device }) {
  const revoke = useAction(() => api.delete(`/v1/me/devices/${device.id}`), { quiet: true });
  const name = nameOf(device);
  return (
    <ListRow>
      <div className="min-w-0 flex-1">
        <p className="flex flex-wrap items-center gap-2 font-medium">
          {name}
          {device.push && <Badge icon={Bell}>Push</Badge>}
        </p>
        <p className="text-subtle text-xs">
          {METHODS[device.method] ?? device.method} · seen <RelativeTime at={device.last_seen_at} /> · ends{' '}
          <RelativeTime at={device.expires_at} />
        </p>
      </div>
      {device.current ? (
        <Badge>This device</Badge>
      ) : (
        <Confirm
          trigger={
            <Button size="sm" aria-label={`Revoke ${name}`}>
              Revoke
            </Button>
          }
          title={`Revoke ${name}?`}
          description="It is signed out at once, and gets no more notifications."
          action="Revoke device"
          danger
          onConfirm={revoke.mutateAsync}
        />
      )}
    </ListRow>
  );
}

export function DevicesPage() {
  const devices = useList('/v1/me/devices');
  return (
    <>
      <Section
        title="Pair a phone"
        description="A QR code signs it in as you for 30 days, with nothing to type."
      >
        <PairPhone />
      </Section>
      <Section title="Your devices" description="Everywhere that you are signed in.">
        <Loaded query={devices}>
          {(all) => (
            <List>
              {all.map((device) => (
                <DeviceRow key={device.id} device={device} />
              ))}
            </List>
          )}
        </Loaded>
      </Section>
    </>
  );
}
