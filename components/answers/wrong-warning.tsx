'use client';

import { Flag } from 'lucide-react';
import { api, useAction, useApi } from '@/components/api';
import { Button } from '@/components/ui';
import { CANNOT_TELL } from '@/lib/wire/labels';

/** Marks a request's identity warnings wrong, as a label of one's own. */
export function WrongWarning({ id, count }: { id: string; count: number }) {
  const { data } = useApi('/v1/labels', { request_id: id }, { live: false });
  const own = data?.items[0];
  const earlierMode = own?.answers.mode_right;
  const mark = useAction(() =>
    api.post(`/v1/requests/${id}/labels`, {
      warning_right: false,
      mode_right: typeof earlierMode === 'number' ? earlierMode : CANNOT_TELL,
    }),
  );
  const takeBack = useAction((labelId: string) => api.delete(`/v1/labels/${labelId}`));
  if (!data) return null;
  const marked = own?.answers.warning_right === 0 ? own : undefined;
  return (
    <div className="flex flex-wrap items-center gap-x-3 gap-y-2 text-sm">
      <Button
        size="sm"
        icon={marked ? undefined : Flag}
        busy={mark.isPending || takeBack.isPending}
        onClick={() => (marked ? takeBack.mutate(marked.id) : mark.mutate())}
      >
        {marked ? 'Take back' : count > 1 ? 'Mark these warnings wrong' : 'Mark this warning wrong'}
      </Button>
      <p role="status" className="text-muted">
        {marked && 'Marked wrong, and saved as your label. The verdict stays as it was.'}
      </p>
    </div>
  );
}
