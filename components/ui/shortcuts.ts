'use client';

import { useSyncExternalStore } from 'react';
import { useHotkeys } from 'react-hotkeys-hook';
import { usePreference } from './preference';
import { isChord, isInField, isPartOfSentence } from './typing';

const OVERLAY = '[role=dialog], [role=alertdialog], [role=menu]';

function isMeantForSomethingElse(event: KeyboardEvent): boolean {
  const pressesControl =
    event.key === 'Enter' &&
    event.target instanceof Element &&
    event.target.closest('a, button, summary') !== null;
  return isChord(event) || isInField(event) || isPartOfSentence(event) || pressesControl;
}

/**
 * Binds keys such as `j`, `1,2,3` or `mod+enter`. Single keys leave typing alone and can be turned off, unless
 * `always` is set. No key acts behind a dialog, and a held key acts once unless `repeat` is set.
 */
export function useShortcut(
  keys: string,
  act: (event: KeyboardEvent) => void,
  { enabled = true, repeat = false, always = false } = {},
) {
  const [singleKeysOn] = usePreference('single-keys');
  const single = !keys.includes('+') && !always;
  useHotkeys(
    keys,
    (event) => {
      event.preventDefault();
      if (repeat || !event.repeat) act(event);
    },
    {
      enabled: enabled && (singleKeysOn || !single),
      useKey: single,
      ignoreModifiers: single,
      enableOnFormTags: true,
      ignoreEventWhen: (event) =>
        event.defaultPrevented ||
        document.querySelector(OVERLAY) !== null ||
        (single && isMeantForSomethingElse(event)),
    },
  );
}

const never = () => () => {};

/** What `mod` is called on this keyboard. */
export const useModKey = () =>
  useSyncExternalStore(
    never,
    () => (/Mac|iPhone|iPad/.test(navigator.userAgent) ? '⌘' : 'Ctrl'),
    () => 'Ctrl',
  );
