import type { Slots } from '@/components/slots';
import { utteranceOf } from '@/lib/wire/answer-delivery';
import { AgentRecordPanel } from './agent-record';
import { AnswerView } from './answer-view';
import { AnswerEditor, WriteEditor } from './editors';
import { TracePanel } from './trace-panel';
import { WriteView } from './write-view';

export const answersSlots: Slots = {
  kinds: {
    answer: {
      Detail: AnswerView,
      Editor: AnswerEditor,
      preview: (proposal) => utteranceOf(proposal)?.raw_output ?? '',
    },
    memory_write: { Detail: WriteView, Editor: WriteEditor },
  },
  RequestPanel: TracePanel,
  AgentPanel: AgentRecordPanel,
};
