'use client';

import { api, useAction, useApi } from '@/components/api';
import { Button, CopyLine, Section, Toolbar } from '@/components/ui';

const PATH = '/v1/me/slack';

export function SlackLinkSection() {
  const start = useAction(() => api.post(PATH));
  const { data } = useApi(PATH, undefined, { refetchInterval: start.data ? 2000 : false });
  const unlink = useAction(() => api.delete(PATH), { onSuccess: start.reset });
  if (!data?.workspace) return null;
  return (
    <Section
      title="Decide in Slack"
      description={`Approve and deny from ${data.workspace}, with the role you have here.`}
    >
      {data.slack_name ? (
        <Toolbar className="wrap-anywhere text-sm">
          Linked to @{data.slack_name}.
          <Button busy={unlink.isPending} onClick={() => unlink.mutate()}>
            Unlink
          </Button>
        </Toolbar>
      ) : start.data ? (
        <>
          <p className="text-sm">
            Send this in Slack within 10 minutes. Whoever sends it decides as you, so show it to nobody.
          </p>
          <CopyLine text={start.data.command} label="Copy the command" />
        </>
      ) : (
        <Button className="self-start" busy={start.isPending} onClick={() => start.mutate()}>
          Link Slack
        </Button>
      )}
    </Section>
  );
}
