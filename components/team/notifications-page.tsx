'use client';

import { Send } from 'lucide-react';
import { useState, useSyncExternalStore } from 'react';
import { api, useAction, useApi, useCan, useCanDecide } from '@/components/api';
import { useDesktopNotifications } from '@/components/shell/desktop-notifications';
import { Button, Code, Loaded, Notice, plural, Section, Switch } from '@/components/ui';
import { messageOf } from '@/lib/core/errors';
import type { PushState } from '@/lib/wire/notifications';
import { SlackAppSection } from './slack-app';
import { SlackLinkSection } from './slack-link';

const PATH = '/v1/me/push';

function pushSupport() {
  if (!window.isSecureContext) return 'insecure';
  return 'serviceWorker' in navigator && 'PushManager' in window ? 'ready' : 'absent';
}
const neverChanges = () => () => {};

async function turnPush(on: boolean, applicationServerKey: string) {
  // First of all: Safari asks only in direct answer to a tap.
  if (on && (await Notification.requestPermission()) !== 'granted') {
    throw new Error("Notifications are blocked for this site in the browser's settings.");
  }
  const { pushManager } = await navigator.serviceWorker.ready;
  // An earlier subscription may be dead, or bound to another key.
  await (await pushManager.getSubscription())?.unsubscribe();
  if (!on) return api.delete(PATH);
  const subscription = await pushManager
    .subscribe({ userVisibleOnly: true, applicationServerKey })
    .catch((error) => {
      throw new Error(`The browser's push service refused: ${messageOf(error)}`);
    });
  const { endpoint = '', keys: { p256dh = '', auth = '' } = {} } = subscription.toJSON();
  return api.put(PATH, { endpoint, keys: { p256dh, auth } });
}

function PushSwitch({ state }: { state: PushState }) {
  const support = useSyncExternalStore(neverChanges, pushSupport, () => 'ready');
  const turn = useAction((on: boolean) => turnPush(on, state.public_key), { quiet: true });
  if (support === 'insecure') {
    return (
      <Notice tone="warn" title="Push needs HTTPS">
        Browsers offer no push at a plain HTTP address like this one; the rest of the console works. Put the
        server behind a reverse proxy or <Code>tailscale serve</Code>, as <Code>docs/notifications.md</Code>{' '}
        shows.
      </Notice>
    );
  }
  if (support === 'absent') {
    return (
      <Notice title="This browser has no push">
        On an iPhone or iPad, choose Share, then Add to Home Screen, and open Doorward from there.
      </Notice>
    );
  }
  return (
    <>
      <Switch
        label="Push to this device"
        checked={state.subscribed}
        disabled={turn.isPending}
        onCheckedChange={(on) => turn.mutate(on)}
      />
      {turn.error && <Notice tone="danger">{turn.error.message}</Notice>}
    </>
  );
}

/** A phone that was just paired lands on the check-in, so push is offered there until some device has it. */
export function PushOffer() {
  const { data: state } = useApi(PATH);
  const support = useSyncExternalStore(neverChanges, pushSupport, () => 'absent');
  const [isOffered, setIsOffered] = useState(false);
  if (state?.devices === 0 && !isOffered) setIsOffered(true);
  if (!useCanDecide() || !state || !isOffered || support !== 'ready') return null;
  return (
    <div className="flex flex-col gap-2 md:hidden">
      <PushSwitch state={state} />
    </div>
  );
}

function TestPush({ devices }: { devices: number }) {
  const test = useAction(() => api.post(`${PATH}/test`));
  const { sent = 0, errors = [] } = test.data ?? {};
  return (
    <>
      <div className="flex flex-wrap items-center gap-3 text-sm text-subtle">
        <Button icon={Send} disabled={devices === 0} busy={test.isPending} onClick={() => test.mutate()}>
          Send a test
        </Button>
        {devices === 0
          ? 'Push reaches none of your devices.'
          : `Push is on for ${plural(devices, 'device')}.`}
      </div>
      {sent > 0 && <Notice tone="ok">Sent to {plural(sent, 'device')}.</Notice>}
      {errors.length > 0 && <Notice tone="danger">{[...new Set(errors)].join(' ')}</Notice>}
    </>
  );
}

export function NotificationsPage() {
  const push = useApi(PATH);
  const desktop = useDesktopNotifications();
  return (
    <>
      <Section
        title="Push"
        description="Tells you when a request waits for you, and again before it expires, even with Doorward closed. It never shows a command, a secret or an answer."
      >
        {!useCanDecide() && <Notice>Your role does not decide requests, so none are pushed to you.</Notice>}
        <Loaded query={push} rows={1}>
          {(state) => (
            <>
              <PushSwitch state={state} />
              <TestPush devices={state.devices} />
            </>
          )}
        </Loaded>
      </Section>
      {desktop.permission && (
        <Section
          title="While the console is open"
          description="An open tab on a desktop can notify you by itself, with no push service."
        >
          <Switch label="Notify from this tab" checked={desktop.on} onCheckedChange={desktop.turn} />
        </Section>
      )}
      <SlackLinkSection />
      {useCan('admin') && <SlackAppSection />}
    </>
  );
}
