'use client';

import clsx from 'clsx';
import { type LucideIcon, Plus } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { useAction } from '@/components/api';
import { Button, Dialog, DialogActions, Notice, Toolbar, useSettled } from '@/components/ui';

interface FormProps<Result> {
  /** The word on the button. */
  action: string;
  icon?: LucideIcon;
  submit: (fields: FormData) => Promise<Result>;
  /** A toast to show when it worked. */
  done?: string;
  onDone?: (result: Result) => void;
  /** The heading of a refusal. */
  failed?: string;
  disabled?: boolean;
  /** `setting` is one of several on a page, and `entry` is alone on a page before signing in. */
  look?: 'page' | 'setting' | 'dialog' | 'entry';
  /** Other controls, after the button. */
  beside?: ReactNode;
  children?: ReactNode;
}

export const typedIn = (fields: FormData, name: string) => String(fields.get(name) ?? '');

/** Sends once however often it is clicked, and shows its refusal in place. */
export function Form<Result>({ look = 'page', ...form }: FormProps<Result>) {
  // Before React starts, the browser would post the fields to the page itself.
  const [started, setStarted] = useState(false);
  useEffect(() => setStarted(true), []);
  // A second click can come before the render that disables the button.
  const sending = useRef(false);
  const send = useAction((element: HTMLFormElement) => form.submit(new FormData(element)), {
    quiet: true,
    done: form.done,
    onSuccess(result, element) {
      for (const input of element.querySelectorAll<HTMLInputElement>('[type=password]')) input.value = '';
      form.onDone?.(result);
    },
  });
  const Actions = look === 'dialog' ? DialogActions : Toolbar;
  return (
    <form
      method="post"
      className={clsx(
        'flex flex-col',
        look === 'setting' ? 'max-w-sm gap-3' : 'gap-4',
        look === 'entry' && 'md:[&_input]:h-9',
      )}
      onSubmit={(event) => {
        event.preventDefault();
        if (sending.current || form.disabled) return;
        sending.current = true;
        send.mutate(event.currentTarget, {
          onSettled() {
            sending.current = false;
          },
        });
      }}
      onKeyDown={(event) => {
        if (event.key === 'Enter' && (event.metaKey || event.ctrlKey)) event.currentTarget.requestSubmit();
      }}
    >
      {form.children}
      {send.error && (
        <Notice tone="danger" title={form.failed}>
          {send.error.message}
        </Notice>
      )}
      <Actions>
        <Button
          type="submit"
          variant={look === 'setting' ? 'secondary' : 'primary'}
          icon={form.icon}
          {...(look === 'entry' && { size: 'lg', className: 'mt-1 w-full' })}
          disabled={!started || form.disabled}
          busy={send.isPending}
        >
          {form.action}
        </Button>
        {form.beside}
      </Actions>
    </form>
  );
}

/** The way out of something that is shown once. It outlasts the double click that opened it, and warns of a reload. */
function Done({ close }: { close: () => void }) {
  const ready = useSettled('shown');
  useEffect(() => {
    const warn = (event: Event) => event.preventDefault();
    window.addEventListener('beforeunload', warn);
    return () => window.removeEventListener('beforeunload', warn);
  }, []);
  return (
    <Button className="self-end" disabled={!ready} onClick={close}>
      Done
    </Button>
  );
}

interface FormDialogProps<Made> extends Omit<FormProps<Made>, 'look' | 'beside'> {
  title: string;
  description?: string;
  /** By default, a button that reads as the title. */
  trigger?: ReactNode;
  wide?: boolean;
  /** What is shown once, after it is made; only Done takes it away. Without this the dialog just closes. */
  result?: (made: Made) => { title: string; description?: string; content?: ReactNode; wide?: boolean };
}

export function FormDialog<Made>({
  title,
  description,
  trigger,
  wide,
  result,
  ...form
}: FormDialogProps<Made>) {
  const [open, setOpen] = useState(false);
  const [shown, setShown] = useState<ReturnType<NonNullable<typeof result>>>();
  const { content, ...heading } = shown ?? { title, description, wide, content: null };
  return (
    <Dialog
      {...heading}
      holds={shown ? 'secret' : 'input'}
      open={open || shown !== undefined}
      onOpenChange={setOpen}
      trigger={
        trigger ?? (
          <Button variant="primary" icon={Plus}>
            {title}
          </Button>
        )
      }
    >
      {shown ? (
        <>
          {content}
          <Done close={() => setShown(undefined)} />
        </>
      ) : (
        <Form
          {...form}
          look="dialog"
          onDone={(made) => {
            setShown(result?.(made));
            setOpen(false);
            form.onDone?.(made);
          }}
        />
      )}
    </Dialog>
  );
}
