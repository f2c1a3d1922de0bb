import { ListTree } from 'lucide-react';
import { ButtonLink, Section } from '@/components/ui';
import type { GateRequest } from '@/lib/wire/request';

export function ReplayLink({ request }: { request: GateRequest }) {
  return (
    <Section
      title="Trace"
      description="Each step of this request, and what today's policy would say."
      actions={
        <ButtonLink href={`/traces/${request.id}`} prefetch={false} icon={ListTree} size="sm">
          Replay the trace
        </ButtonLink>
      }
    />
  );
}
