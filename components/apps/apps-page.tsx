'use client';

import { AppWindow } from 'lucide-react';
import { useApi, useFilters, useMe } from '@/components/api';
import { CopyLine, Empty, Loaded, Page, PageHeader, Segmented } from '@/components/ui';
import { AppPanel, REFRESH_MS } from './app-panel';

const FIRST_FRAME = '{"route":"/","actions":[{"id":"hello","kind":"custom","title":"Say hello"}]}';

function NoApps() {
  const { url } = useMe().server;
  return (
    <div className="flex flex-col gap-3">
      <Empty icon={AppWindow} title="No app has published a frame">
        An app sends its screen and actions here, using a key with the publish scope. Try it:
      </Empty>
      <CopyLine
        text={`curl ${url}/frame -H "Authorization: Bearer $DOORWARD_APP_TOKEN" --json '${FIRST_FRAME}'`}
      />
    </div>
  );
}

export function AppsPage() {
  const [filters, setFilters] = useFilters('app');
  const apps = useApi('/v1/apps', {}, { refetchInterval: REFRESH_MS });
  return (
    <Page>
      <PageHeader title="Apps" description="What each app shows now, and what agents may request there." />
      <Loaded query={apps}>
        {({ items }) => {
          const app = items.find(({ name }) => name === filters.app) ?? items[0];
          if (!app) return <NoApps />;
          return (
            <>
              {items.length > 1 && (
                <Segmented
                  label="App"
                  options={items.map(({ name }) => ({ value: name, label: name }))}
                  value={app.name}
                  onChange={(name) => setFilters({ app: name })}
                />
              )}
              <AppPanel key={app.name} app={app} />
            </>
          );
        }}
      </Loaded>
    </Page>
  );
}
