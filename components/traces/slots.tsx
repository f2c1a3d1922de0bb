import { ListTree } from 'lucide-react';
import type { Slots } from '@/components/slots';
import { ButtonLink, Section } from '@/components/ui';
import type { GateRequest } from '@/lib/wire/request';

function ReplayLink({ request }: { request: GateRequest }) {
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

export const tracesSlots: Slots = { RequestFollowUp: ReplayLink };
