'use client';

import { Plus } from 'lucide-react';
import { useEffect } from 'react';
import { useFilters, useList, useTabState, withParams } from '@/components/api';
import { Button, Select } from '@/components/ui';
import { excerptOf, utteranceOf } from '@/lib/wire/answer-delivery';
import { CONSOLE_AGENT } from '@/lib/wire/answers';

const LATEST_TURNS = 200;

/** `randomUUID` is missing over plain HTTP. */
const newId = () => `chat-${crypto.getRandomValues(new Uint32Array(1))[0]}`;

/**
 * A conversation is a session of the console's own agent. The address names it, the tab remembers the last, and a new
 * tab opens the latest.
 */
export function useConversation() {
  const [{ conversation }, setParams] = useFilters('conversation');
  const [last, setLast] = useTabState<string>('conversation');
  const agents = useList('/v1/agents');
  const agentId = agents.data?.find(({ name }) => name === CONSOLE_AGENT)?.id;
  const turns = useList('/v1/requests', { agent_id: agentId, limit: LATEST_TURNS }, { enabled: !!agentId });
  // The latest comes first, and each is named by its earliest prompt.
  const titles = new Map<string, string>();
  for (const { session_id, proposal } of turns.data ?? [])
    if (session_id) titles.set(session_id, excerptOf(utteranceOf(proposal)?.prompt ?? '', 60));
  const isLoading = agents.isLoading || turns.isLoading;
  useEffect(() => {
    if (conversation && conversation !== last) setLast(conversation);
    if (!conversation && (last || !isLoading))
      setParams({ conversation: last ?? [...titles.keys()][0] ?? newId() });
  });
  return { id: conversation, agentId, titles };
}

const open = (conversation: string) =>
  window.history.pushState(null, '', withParams('/chat', { conversation }));

export function Conversations({ id, titles }: { id: string; titles: Map<string, string> }) {
  return (
    <>
      {titles.size > 0 && (
        <Select
          aria-label="Conversation"
          className="w-48"
          value={id}
          onChange={({ target }) => open(target.value)}
        >
          {!titles.has(id) && <option value={id}>This conversation</option>}
          {[...titles].map(([each, title]) => (
            <option key={each} value={each}>
              {title}
            </option>
          ))}
        </Select>
      )}
      <Button icon={Plus} onClick={() => open(newId())}>
        New conversation
      </Button>
    </>
  );
}
