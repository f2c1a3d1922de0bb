import type { Slots } from '@/components/slots';
import { actionLine } from '@/lib/wire/kinds/app-action';
import type { Proposal } from '@/lib/wire/proposal';
import { ActionDetail } from './action-detail';
import { ActionEditor } from './action-editor';

const preview = (proposal: Proposal) => (proposal.kind === 'app_action' ? actionLine(proposal) : '');

export const appsSlots: Slots = {
  kinds: { app_action: { Detail: ActionDetail, Editor: ActionEditor, preview } },
};
