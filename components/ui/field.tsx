'use client';

import clsx from 'clsx';
import { ChevronDown, Search } from 'lucide-react';
import { Switch as RadixSwitch } from 'radix-ui';
import {
  type ComponentProps,
  createContext,
  type ReactNode,
  use,
  useEffect,
  useId,
  useRef,
  useState,
} from 'react';
import { Kbd } from './kbd';
import { useShortcut } from './shortcuts';

// 16 px on a phone, or iOS zooms the page on focus.
const CONTROL =
  'w-full min-w-0 rounded-md border border-line-strong bg-raised px-2.5 text-fg text-sm shadow-control transition-colors hover:border-subtle/60 focus-visible:outline-offset-0 disabled:opacity-50 aria-invalid:border-danger max-md:text-lg';
const ONE_LINE = 'h-8 max-md:h-10';

const FieldContext = createContext<{ id?: string; 'aria-describedby'?: string; 'aria-invalid'?: boolean }>(
  {},
);

interface FieldProps {
  label: ReactNode;
  hint?: ReactNode;
  error?: ReactNode;
  className?: string;
  children: ReactNode;
}

/** Labels and describes the one `Input`, `Textarea` or `Select` inside it. */
export function Field({ label, hint, error, className, children }: FieldProps) {
  const id = useId();
  const note = error || hint;
  return (
    <div className={clsx('flex min-w-0 flex-col gap-1.5', className)}>
      <label htmlFor={id} className="font-medium text-sm">
        {label}
      </label>
      <FieldContext
        value={{ id, 'aria-describedby': note ? `${id}-note` : undefined, 'aria-invalid': Boolean(error) }}
      >
        {children}
      </FieldContext>
      {note && (
        <p id={`${id}-note`} className={clsx('text-xs', error ? 'text-danger' : 'text-subtle')}>
          {note}
        </p>
      )}
    </div>
  );
}

export function Input({ className, ...rest }: ComponentProps<'input'>) {
  return <input className={clsx(CONTROL, ONE_LINE, className)} {...use(FieldContext)} {...rest} />;
}

/** Grows with its text. `code` is for anything that runs: monospace, and nothing is corrected. */
export function Textarea({ code, className, ...rest }: ComponentProps<'textarea'> & { code?: boolean }) {
  return (
    <textarea
      className={clsx(CONTROL, 'field-sizing-content min-h-20 py-2', code && 'font-mono', className)}
      {...(code && { spellCheck: false, autoCapitalize: 'off', autoCorrect: 'off' })}
      {...use(FieldContext)}
      {...rest}
    />
  );
}

export function Select({ className, ...rest }: ComponentProps<'select'>) {
  return (
    <span className={clsx('relative inline-flex min-w-0', className)}>
      <select
        className={clsx(CONTROL, ONE_LINE, 'appearance-none truncate pr-7')}
        {...use(FieldContext)}
        {...rest}
      />
      <ChevronDown
        aria-hidden
        className="pointer-events-none absolute top-1/2 right-2 size-3.5 -translate-y-1/2 text-subtle"
      />
    </span>
  );
}

export function Checkbox({
  label,
  hint,
  className,
  ...rest
}: ComponentProps<'input'> & { label?: ReactNode; hint?: ReactNode }) {
  return (
    <label className={clsx('flex cursor-pointer items-start gap-2.5 text-sm', className)}>
      <input type="checkbox" className="mt-0.5 size-4 shrink-0 accent-fg" {...rest} />
      {label && (
        <span className="min-w-0">
          {label}
          {hint && <span className="block text-subtle text-xs">{hint}</span>}
        </span>
      )}
    </label>
  );
}

export function Switch({ label, ...rest }: ComponentProps<typeof RadixSwitch.Root> & { label?: ReactNode }) {
  const id = useId();
  return (
    <span className="inline-flex items-center gap-2 text-sm">
      <RadixSwitch.Root
        id={id}
        className="relative h-5 w-8.5 shrink-0 rounded-full bg-subtle/55 transition-colors after:absolute after:-inset-3 disabled:opacity-45 data-[state=checked]:bg-fg"
        {...rest}
      >
        <RadixSwitch.Thumb className="block size-4 translate-x-0.5 rounded-full bg-surface transition-transform data-[state=checked]:translate-x-4" />
      </RadixSwitch.Root>
      {label && <label htmlFor={id}>{label}</label>}
    </span>
  );
}

interface SearchProps {
  label: string;
  placeholder?: string;
  value: string;
  /** Called once typing pauses. */
  onChange: (value: string) => void;
  className?: string;
}

/** The page's search box, which `/` focuses. */
export function SearchInput({ label, placeholder = label, value, onChange, className }: SearchProps) {
  const input = useRef<HTMLInputElement>(null);
  const [typed, setTyped] = useState<string | null>(null);
  useShortcut('/', () => input.current?.focus());
  useEffect(() => {
    if (typed === null) return;
    if (typed === value) return setTyped(null);
    const timer = setTimeout(() => onChange(typed), 200);
    return () => clearTimeout(timer);
  }, [typed, value, onChange]);
  return (
    <span className={clsx('relative flex min-w-48 flex-1 items-center max-md:basis-full', className)}>
      <Search aria-hidden className="pointer-events-none absolute left-2.5 size-3.5 text-subtle" />
      <Input
        ref={input}
        type="search"
        aria-label={label}
        placeholder={placeholder}
        maxLength={500}
        className="pl-8"
        value={typed ?? value}
        onChange={(event) => setTyped(event.target.value)}
      />
      {!(typed ?? value) && <Kbd className="absolute right-2">/</Kbd>}
    </span>
  );
}
