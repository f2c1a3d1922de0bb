import type { ComponentType } from 'react';
import type { Mark } from '@/components/ui';
import type { Finding } from '@/lib/wire/finding';
import type { Kind, ProposalOf } from '@/lib/wire/proposal';
import type { GateRequest } from '@/lib/wire/request';

export interface DetailProps<K extends Kind> {
  request: GateRequest;
  proposal: ProposalOf<K>;
}

export interface EditorProps<K extends Kind> {
  proposal: ProposalOf<K>;
  /** Null while what is typed is not a proposal, which keeps it from being approved. */
  onChange: (edited: ProposalOf<K> | null) => void;
}

/** How the console names, shows and lets a person edit one kind of proposal. */
export interface KindView<K extends Kind> {
  word: string;
  /** One line for lists. */
  preview: (
    proposal: ProposalOf<K>,
    findings: readonly Finding[],
  ) => { text: string; marks?: Mark[]; prose?: boolean };
  /** The whole action, with its risky spans marked. */
  Detail: ComponentType<DetailProps<K>>;
  /** Absent when the kind cannot be edited. */
  Editor?: ComponentType<EditorProps<K>>;
}
