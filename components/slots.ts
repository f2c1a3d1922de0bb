'use client';

import { type ComponentType, createContext, use } from 'react';
import type { Kind } from '@/lib/core/vocabulary';
import type { Agent } from '@/lib/wire/access';
import type { Proposal } from '@/lib/wire/proposal';
import type { GateRequest } from '@/lib/wire/request';

export interface EditorProps {
  proposal: Proposal;
  /** Null while what is typed is not a proposal, which keeps it from being approved. */
  onChange: (edited: Proposal | null) => void;
}

/** How the request page shows, and lets a person edit, one kind of proposal. */
export interface KindView {
  Detail: ComponentType<{ request: GateRequest }>;
  /** Absent when the kind cannot be edited. */
  Editor?: ComponentType<EditorProps>;
  /** The approve button's word, where "Approve" is not the best one. */
  approveLabel?: string;
  /** One line of a proposal for lists, where the default is not the best one. */
  preview?: (proposal: Proposal) => string;
}

/** What an area of the console adds to the pages that all areas share. */
export interface Slots {
  kinds?: Partial<Record<Kind, KindView>>;
  /** Below the action on the request page. Each renders nothing when it has nothing to say. */
  RequestPanel?: ComponentType<{ request: GateRequest }>;
  /** Below the timeline: what a person may do next, which should not come between them and a decision. */
  RequestFollowUp?: ComponentType<{ request: GateRequest }>;
  AgentPanel?: ComponentType<{ agent: Agent }>;
  /** Below the sign-in form. */
  SignInExtra?: ComponentType<{ next: string }>;
  /** The last step of the first-run page. */
  FirstRunExtra?: ComponentType;
}

/** A context rather than an import, so that an area can use the shared views that show its own slots. */
export const SlotsContext = createContext<Record<string, Slots>>({});

export function useKindView(kind: Kind): KindView | undefined {
  return Object.values(use(SlotsContext)).find((slots) => slots.kinds?.[kind])?.kinds?.[kind];
}

/** Each area's component for one slot, with the area's name as a key. */
export function useSlot<Name extends Exclude<keyof Slots, 'kinds'>>(name: Name) {
  return Object.entries(use(SlotsContext)).flatMap(([area, slots]) => {
    const Slot = slots[name];
    return Slot ? [{ area, Slot: Slot as NonNullable<Slots[Name]> }] : [];
  });
}
