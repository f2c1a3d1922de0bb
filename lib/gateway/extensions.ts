import type { Kind } from '@/lib/core/vocabulary';
import type { Proposal } from '@/lib/wire/proposal';
import { answersExtension } from './answers/extension';
import { appsExtension } from './apps/extension';
import type { Extension, KindHandler } from './extension';
import { labelsExtension } from './labels/extension';
import { runsExtension } from './runs/extension';
import { teamExtension } from './team/extension';

// A function, because the areas import the pipeline that imports this.
export const extensions = (): Extension[] => [
  answersExtension,
  appsExtension,
  runsExtension,
  labelsExtension,
  teamExtension,
];

export function handlerOf(kind: Kind): KindHandler<Proposal> {
  for (const { kinds } of extensions()) if (kinds?.[kind]) return kinds[kind] as KindHandler<Proposal>;
  return {};
}
