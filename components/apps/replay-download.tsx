'use client';

import { Download } from 'lucide-react';
import { useState } from 'react';
import { DownloadLink, useApi } from '@/components/api';
import { formatTime, plural, Select } from '@/components/ui';
import type { App } from '@/lib/wire/apps';

/** An app starts a new session each time it restarts, so this offers the latest one in which something happened. */
export function ReplayDownload({ app }: { app: App }) {
  const { data } = useApi(`/v1/apps/${app.name}/sessions`, undefined, { live: true });
  const [chosen, setChosen] = useState<string>();
  const sessions = data?.items.filter(({ actions }) => actions > 0) ?? [];
  const sessionId = (sessions.find(({ id }) => id === chosen) ?? sessions[0])?.id;
  return (
    <div className="flex flex-wrap items-center gap-2">
      {sessions.length > 1 && (
        <Select aria-label="Session" value={sessionId} onChange={(event) => setChosen(event.target.value)}>
          {sessions.map(({ id, started_at, actions }) => (
            <option key={id} value={id}>
              {formatTime(started_at)}, {plural(actions, 'action')}
            </option>
          ))}
        </Select>
      )}
      <DownloadLink path="/replay" params={{ app: app.name, sessionId }} download={`${app.name}-replay.json`}>
        <Download aria-hidden className="size-4" />
        Download replay
      </DownloadLink>
    </div>
  );
}
