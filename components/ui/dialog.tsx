'use client';

import clsx from 'clsx';
import { X } from 'lucide-react';
import { Dialog as RadixDialog } from 'radix-ui';
import { type ReactNode, useState } from 'react';
import { messageOf } from '@/lib/core/errors';
import { Button, IconButton } from './button';
import { Notice } from './states';

export const overlayClass = 'fixed inset-0 z-40 bg-black/30 dark:bg-black/60';

interface DialogProps {
  title: string;
  description?: ReactNode;
  /** A button that opens it. Without one, pass `open`. */
  trigger?: ReactNode;
  open?: boolean;
  onOpenChange?: (open: boolean) => void;
  wide?: boolean;
  /** A click beside it does not discard `input`, and only its own content can close it on a `secret`. */
  holds?: 'input' | 'secret';
  children: ReactNode;
}

export function Dialog({
  title,
  description,
  trigger,
  open,
  onOpenChange,
  wide,
  holds,
  children,
}: DialogProps) {
  return (
    <RadixDialog.Root open={open} onOpenChange={onOpenChange}>
      {trigger && <RadixDialog.Trigger asChild>{trigger}</RadixDialog.Trigger>}
      <RadixDialog.Portal>
        <RadixDialog.Overlay className={overlayClass} />
        <RadixDialog.Content
          {...(!description && { 'aria-describedby': undefined })}
          onInteractOutside={(event) => holds && event.preventDefault()}
          onEscapeKeyDown={(event) => holds === 'secret' && event.preventDefault()}
          className={clsx(
            'fixed inset-x-3 top-[8dvh] z-50 mx-auto flex max-h-[84dvh] animate-appear flex-col gap-4 overflow-y-auto rounded-xl bg-surface p-5 shadow-float outline-none *:shrink-0',
            wide ? 'max-w-2xl' : 'max-w-md',
          )}
        >
          <div className="wrap-anywhere pr-8">
            <RadixDialog.Title className="font-semibold text-lg tracking-tight">{title}</RadixDialog.Title>
            {description && (
              <RadixDialog.Description className="mt-1 text-muted text-sm">
                {description}
              </RadixDialog.Description>
            )}
          </div>
          {children}
          {holds !== 'secret' && (
            <RadixDialog.Close asChild>
              <IconButton icon={X} label="Close" size="sm" className="absolute top-4 right-4" />
            </RadixDialog.Close>
          )}
        </RadixDialog.Content>
      </RadixDialog.Portal>
    </RadixDialog.Root>
  );
}

/** A dialog's last row: Cancel, then the buttons given. */
export function DialogActions({ children }: { children: ReactNode }) {
  return (
    <div className="flex justify-end gap-2 pt-1">
      <RadixDialog.Close asChild>
        <Button>Cancel</Button>
      </RadixDialog.Close>
      {children}
    </div>
  );
}

interface ConfirmProps {
  /** Without one it is open from the start, until `onClose`. */
  trigger?: ReactNode;
  onClose?: () => void;
  title: string;
  description: ReactNode;
  /** The verb on the confirming button. */
  action: string;
  danger?: boolean;
  /** The dialog closes when this resolves, and shows the error if it rejects. */
  onConfirm: () => unknown;
  children?: ReactNode;
}

export function Confirm({ action, danger, onConfirm, onClose, children, ...dialog }: ConfirmProps) {
  const [state, setState] = useState<{ open: boolean; busy?: boolean; error?: string }>({
    open: !dialog.trigger,
  });
  function show(open: boolean) {
    setState({ open });
    if (!open) onClose?.();
  }
  async function confirm() {
    setState({ open: true, busy: true });
    try {
      await onConfirm();
      show(false);
    } catch (error) {
      setState({ open: true, error: messageOf(error) });
    }
  }
  return (
    <Dialog {...dialog} open={state.open} onOpenChange={show} holds="input">
      {children}
      {state.error && <Notice tone="danger">{state.error}</Notice>}
      <DialogActions>
        <Button variant={danger ? 'danger' : 'primary'} busy={state.busy} onClick={confirm}>
          {action}
        </Button>
      </DialogActions>
    </Dialog>
  );
}
