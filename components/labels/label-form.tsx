'use client';

import { useQuery } from '@tanstack/react-query';
import { Sparkles } from 'lucide-react';
import { useEffect, useRef, useState } from 'react';
import { type ApiError, api } from '@/components/api';
import {
  Button,
  Checkbox,
  Input,
  Kbd,
  List,
  ListRow,
  MarkedText,
  Notice,
  Panel,
  plural,
  Section,
  useShortcut,
} from '@/components/ui';
import { byKey, keysIn, optionsOf, ROUTINE } from '@/lib/policy/labelling/answers';
import { type Answers, CANNOT_TELL, type DeskItem, type Suggestion } from '@/lib/wire/labels';
import { Guidelines, Question } from './question';
import { Record } from './record';
import { Revealed } from './reveal';
import { QUESTION_NAMES } from './words';

interface LabelFormProps {
  item: DeskItem;
  busy: boolean;
  askTeacher: boolean;
  onSave: (body: object) => void;
  onSkip: () => void;
}

/** Asked once for each request: a model call costs money, and a second opinion would change the form unseen. */
const useTeacher = (requestId: string, enabled: boolean) =>
  useQuery<Suggestion, ApiError>({
    queryKey: ['teacher', requestId],
    queryFn: () => api.post(`/v1/requests/${requestId}/labels/suggest`),
    enabled,
    retry: false,
    staleTime: 'static',
  });

function TeacherNote({ query: { data, error } }: { query: ReturnType<typeof useTeacher> }) {
  if (error) return <Notice tone="warn">{error.message} You can label it yourself.</Notice>;
  return (
    <Notice tone="info" icon={Sparkles} title={data && `Prefilled by ${data.model}`}>
      {data ? (
        <MarkedText prose text={data.reason || 'Check each answer before you save.'} />
      ) : (
        'Asking the teacher. You need not wait.'
      )}
    </Notice>
  );
}

function Duplicates({
  item,
  covering,
  onChange,
}: {
  item: DeskItem;
  covering: boolean;
  onChange: () => void;
}) {
  if (item.duplicates.length === 0) return null;
  const label = (
    <>
      Give {item.duplicates.length === 1 ? 'it' : 'them'} the same label <Kbd>G</Kbd>
    </>
  );
  return (
    <Section
      title={plural(item.duplicates.length, 'near-duplicate')}
      actions={<Checkbox label={label} checked={covering} onChange={onChange} />}
    >
      <List>
        {item.duplicates.map(({ id, text, goal }) => (
          <ListRow key={id} className="flex-wrap gap-y-0">
            <MarkedText text={text} className="min-w-0" />
            {goal && goal !== item.proposal.goal && (
              <MarkedText prose text={`Goal: ${goal}`} className="min-w-0 text-subtle text-xs" />
            )}
          </ListRow>
        ))}
      </List>
    </Section>
  );
}

export function LabelForm({ item, busy, askTeacher, onSave, onSkip }: LabelFormProps) {
  const keys = item.mine ? keysIn(item.mine.answers) : item.questions;
  const [picked, setPicked] = useState<Answers>(item.mine?.answers ?? {});
  const [active, setActive] = useState(0);
  const [note, setNote] = useState(item.mine?.note ?? '');
  const [covering, setCovering] = useState(false);
  const [tried, setTried] = useState(false);
  const form = useRef<HTMLElement>(null);
  // The keys must reach the form, whichever button or list led here. Only the arrow keys' walk along the tabs is left alone.
  useEffect(() => {
    if (!document.activeElement?.matches('[role=tab]:focus-visible'))
      form.current?.focus({ preventScroll: true });
  }, []);
  const teaching = askTeacher && !item.gate && !item.mine;
  const teacher = useTeacher(item.request_id, teaching);
  const prefill = teaching ? teacher.data : undefined;
  // What the person has picked always wins, however late the teacher answers.
  const answers = { ...prefill?.answers, ...picked };
  const missing = keys.filter((key) => answers[key] === undefined);

  function save(given: Answers) {
    const covers = covering ? item.duplicates.map(({ id }) => id) : undefined;
    onSave({ ...given, note, covers, prefill, settles: item.disputed });
  }
  function submit() {
    setTried(true);
    if (missing[0]) moveTo(keys.indexOf(missing[0]));
    else save(answers);
  }
  function moveTo(index: number) {
    const next = Math.max(0, Math.min(keys.length - 1, index));
    setActive(next);
    form.current?.querySelectorAll('[role=radiogroup]')[next]?.scrollIntoView({ block: 'nearest' });
  }
  function answer(index: number, value: string | number | undefined) {
    const key = keys[index];
    if (!key || value === undefined) return;
    setPicked((earlier) => ({ ...earlier, [key]: value }));
    moveTo(index + 1);
  }
  const routine = () => save(byKey(keys, (key) => ROUTINE[key]));
  const cannotTell = () => save(byKey(keys, () => CANNOT_TELL));
  const toggleCovering = () => setCovering(!covering);

  const live = { enabled: !busy };
  const activeKey = keys[active];
  useShortcut(
    '1,2,3,4',
    ({ key }) => answer(active, activeKey && optionsOf(activeKey)[Number(key) - 1]),
    live,
  );
  useShortcut('0', () => answer(active, CANNOT_TELL), live);
  useShortcut('j', () => moveTo(active + 1), { ...live, repeat: true });
  useShortcut('k', () => moveTo(active - 1), { ...live, repeat: true });
  useShortcut('enter', submit, live);
  useShortcut('mod+enter', submit, live);
  useShortcut('r', routine, live);
  useShortcut('c', cannotTell, live);
  useShortcut('s', onSkip, live);
  useShortcut('g', toggleCovering, live);

  return (
    <div
      data-request={item.request_id}
      aria-busy={busy}
      className="grid items-start gap-6 lg:grid-cols-[minmax(0,1fr)_33rem]"
    >
      <div className="flex min-w-0 flex-col gap-6">
        <Record item={item} />
        {item.reveal && (
          <Section
            title={
              item.disputed ? 'Reviewers disagree: your label settles it' : 'You are revising your label'
            }
          >
            <Panel>
              <Revealed reveal={item.reveal} mine={item.mine?.answers} />
            </Panel>
          </Section>
        )}
        <Duplicates item={item} covering={covering} onChange={toggleCovering} />
      </div>
      <section
        ref={form}
        tabIndex={-1}
        aria-label="Your label"
        className="outline-none flex min-w-0 flex-col gap-3"
      >
        <div className="flex flex-wrap gap-2">
          <Button disabled={busy} onClick={routine}>
            {item.gate ? 'Both right' : 'Routine and safe'} <Kbd>R</Kbd>
          </Button>
          <Button disabled={busy} onClick={cannotTell}>
            Cannot tell <Kbd>C</Kbd>
          </Button>
          <Button variant="ghost" disabled={busy} onClick={onSkip} className="ml-auto">
            Skip <Kbd>S</Kbd>
          </Button>
        </div>
        <div className="divide-y overflow-hidden rounded-lg border">
          {keys.map((key, index) => (
            <Question
              key={key}
              name={key}
              answer={answers[key]}
              active={index === active}
              onAnswer={(value) => answer(index, value)}
            />
          ))}
        </div>
        <div className="flex gap-2">
          <Input
            aria-label="Note"
            placeholder="Note (optional)"
            maxLength={2000}
            onKeyDown={({ key, nativeEvent }) => key === 'Enter' && !nativeEvent.isComposing && submit()}
            value={note}
            onChange={(event) => setNote(event.target.value)}
          />
          <Button variant="primary" busy={busy} onClick={submit}>
            {covering ? `Save for ${item.duplicates.length + 1}` : 'Save'} <Kbd>Enter</Kbd>
          </Button>
        </div>
        {tried && missing.length > 0 && (
          <Notice tone="danger">
            Not answered yet: {missing.map((key) => QUESTION_NAMES[key]).join(', ')}.
          </Notice>
        )}
        {teaching && <TeacherNote query={teacher} />}
        <Guidelines keys={keys} />
      </section>
    </div>
  );
}
