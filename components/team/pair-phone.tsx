'use client';

import { useQueryClient } from '@tanstack/react-query';
import { QrCode } from 'lucide-react';
import { QRCodeSVG } from 'qrcode.react';
import { useEffect, useState } from 'react';
import { api, useAction, useApi } from '@/components/api';
import { Button, Code, CopyLine, Countdown, Notice } from '@/components/ui';
import type { NewPairing } from '@/lib/wire/team';

function PairingCode({ pairing: { id, url, expires_at, reachable } }: { pairing: NewPairing }) {
  const [state, setState] = useState<'open' | 'used' | 'expired'>('open');
  const { data, dataUpdatedAt } = useApi(
    `/v1/pairings/${id}`,
    {},
    { refetchInterval: state === 'open' && 2000 },
  );
  const client = useQueryClient();
  useEffect(() => {
    if (data?.used) {
      setState('used');
      void client.invalidateQueries({ queryKey: ['/v1/me/devices'] });
    } else if (data && Date.parse(data.expires_at) < dataUpdatedAt) setState('expired');
  }, [data, dataUpdatedAt, client]);

  if (state === 'used') return <Notice tone="ok">The device is paired.</Notice>;
  if (state === 'expired') return <Notice>This code has expired.</Notice>;
  return (
    <div className="flex flex-wrap gap-5">
      <QRCodeSVG value={url} size={184} marginSize={3} title="Pairing code" className="rounded-lg border" />
      <div className="flex min-w-0 flex-1 basis-64 flex-col gap-2.5 text-sm">
        <p>
          Scan it with the phone's camera. It works once, and whoever uses it is signed in as you.{' '}
          <Countdown until={expires_at} />.
        </p>
        <CopyLine text={url} label="Copy the pairing link" />
        {!reachable && (
          <Notice tone="warn" title="A phone cannot reach this address">
            Start the server with <Code>doorward serve --host 0.0.0.0</Code> for your network, or set{' '}
            <Code>DOORWARD_URL</Code> to its public address.
          </Notice>
        )}
        {reachable && url.startsWith('http:') && (
          <Notice>The console works at this address, but push notifications need HTTPS.</Notice>
        )}
      </div>
    </div>
  );
}

export function PairPhone() {
  const start = useAction(() => api.post('/v1/pairings'));
  return (
    <>
      {start.data && <PairingCode key={start.data.id} pairing={start.data} />}
      <Button icon={QrCode} className="self-start" busy={start.isPending} onClick={() => start.mutate()}>
        {start.data ? 'Show a new code' : 'Show QR code'}
      </Button>
    </>
  );
}
