'use client';

import { Tags } from 'lucide-react';
import { useList } from '@/components/api';
import {
  Badge,
  Button,
  Empty,
  List,
  ListRow,
  Loaded,
  LoadMore,
  MarkedText,
  RelativeTime,
} from '@/components/ui';
import { keysIn } from '@/lib/policy/labelling/answers';
import { describeAnswers } from './words';

const VIA_WORDS = { group: 'Near-duplicate', settlement: 'Settlement', import: 'Imported' };

export function PastLabels({ onOpen }: { onOpen: (requestId: string) => void }) {
  const list = useList('/v1/labels');
  return (
    <div className="flex flex-col gap-4">
      <Loaded query={list}>
        {(labels) =>
          labels.length === 0 ? (
            <Empty icon={Tags} title="You have saved no labels yet">
              Those that you save are listed here, to be revised.
            </Empty>
          ) : (
            <List>
              {labels.map(({ id, request_id, text, answers, via, prefill, created_at }) => (
                <ListRow key={id} className="flex-wrap gap-y-1">
                  <div className="min-w-0 flex-1 basis-64">
                    {text === null ? <span className="text-subtle">Erased</span> : <MarkedText text={text} />}
                    <p className="text-subtle text-xs leading-5">
                      {describeAnswers(answers, keysIn(answers))}
                    </p>
                  </div>
                  {via !== 'review' && <Badge>{VIA_WORDS[via]}</Badge>}
                  {prefill && <Badge>Prefilled, {prefill.changed.length} changed</Badge>}
                  <RelativeTime at={created_at} className="text-subtle text-xs" />
                  <Button size="sm" disabled={text === null} onClick={() => onOpen(request_id)}>
                    Revise
                  </Button>
                </ListRow>
              ))}
            </List>
          )
        }
      </Loaded>
      <LoadMore list={list} />
    </div>
  );
}
