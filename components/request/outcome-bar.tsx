'use client';

import clsx from 'clsx';
import { ArrowRight, CircleX } from 'lucide-react';
import { api, useAction, useCanDecide } from '@/components/api';
import { Button, ButtonLink, Confirm, STATUS_LOOKS, TONE_FILL } from '@/components/ui';
import type { GateRequest } from '@/lib/wire/request';
import { deliveryOf, standingOf } from './progress';
import { StepDot } from './timeline';

function LiftDenial({ id }: { id: string }) {
  const lift = useAction(() => api.post(`/v1/requests/${id}/lift`), { quiet: true });
  return (
    <Confirm
      trigger={<Button size="lg">Lift denial</Button>}
      title="Lift this denial?"
      description="Nothing is approved. If the agent proposes this again, a person is asked afresh."
      action="Lift denial"
      onConfirm={lift.mutateAsync}
    />
  );
}

interface OutcomeBarProps {
  request: GateRequest;
  onward?: { href: string; label: string; onClick?: () => void };
}

/** Takes the buttons' place once there is nothing to decide. */
export function OutcomeBar({ request, onward }: OutcomeBarProps) {
  const canDecide = useCanDecide();
  const { icon: Icon, tone } =
    request.outcome?.ok === false
      ? ({ icon: CircleX, tone: 'danger' } as const)
      : STATUS_LOOKS[request.status];
  const stillDenies =
    request.status === 'denied' &&
    !request.lifted &&
    (!request.expires_at || Date.parse(request.expires_at) > Date.now());
  return (
    <div className="flex flex-wrap items-center gap-x-2 gap-y-3">
      <div role="status" className="flex min-w-0 flex-1 basis-56 items-center gap-3">
        <span
          className={clsx('flex size-9 shrink-0 items-center justify-center rounded-full', TONE_FILL[tone])}
        >
          <Icon aria-hidden className="size-4.5" />
        </span>
        <div className="min-w-0">
          <p className="wrap-anywhere font-semibold">{standingOf(request)}</p>
          <p className="flex flex-wrap gap-x-3 text-muted text-xs leading-5">
            {request.status === 'held' && 'Only operators and admins can decide.'}
            {deliveryOf(request).map((step) => (
              <span key={step.label} className="flex items-center gap-1.5">
                <StepDot step={step} />
                {step.label}
              </span>
            ))}
          </p>
        </div>
      </div>
      <div className="flex gap-2 empty:hidden max-md:w-full max-md:*:flex-1">
        {canDecide && stillDenies && <LiftDenial id={request.id} />}
        {onward && (
          <ButtonLink
            href={onward.href}
            onClick={onward.onClick}
            prefetch={false}
            variant="primary"
            size="lg"
          >
            {onward.label}
            <ArrowRight aria-hidden className="size-3.5" />
          </ButtonLink>
        )}
      </div>
    </div>
  );
}
