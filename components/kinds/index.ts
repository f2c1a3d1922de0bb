import type { Kind } from '@/lib/wire/proposal';
import { answerView } from './answer';
import { appActionView } from './app-action';
import { memoryWriteView } from './memory-write';
import { questionView } from './question';
import { runView } from './run';
import { toolCallView } from './tool-call';
import type { KindView } from './view';

const VIEWS: { [K in Kind]: KindView<K> } = {
  tool_call: toolCallView,
  answer: answerView,
  memory_write: memoryWriteView,
  app_action: appActionView,
  run: runView,
  question: questionView,
};

export const viewOf = <K extends Kind>(kind: K): KindView<K> => VIEWS[kind];

export const KIND_WORDS = Object.fromEntries(Object.entries(VIEWS).map(([kind, { word }]) => [kind, word]));
