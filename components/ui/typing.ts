// Tells a shortcut from a letter of a sentence that is landing outside a field, as when the field has just gone.

/** A pause this long ends a sentence. */
const PAUSE_MS = 1500;

const FIELD = 'input:not([type=checkbox], [type=radio]), textarea, select, [contenteditable]';

/** The characters that no shortcut took, since the last pause or deliberate move. */
const typed = new Set<string>();
let lastTypedAt = Number.NEGATIVE_INFINITY;

export const isInField = ({ target }: KeyboardEvent) =>
  target instanceof Element && target.closest(FIELD) !== null;

/** AltGr arrives as Ctrl+Alt, and is how some layouts type `/` and `?`. */
export const isChord = (event: KeyboardEvent) =>
  (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState('AltGraph');

/** Digits are left out: the labelling desk is worked by long runs of them. */
const isText = (event: KeyboardEvent) => /^\D$/u.test(event.key) && !isChord(event);

export const followsTyping = ({ timeStamp }: KeyboardEvent) => timeStamp - lastTypedAt < PAUSE_MS;

/** One key pressed again, because it came too early the first time, is not a sentence. */
export const isPartOfSentence = (event: KeyboardEvent) =>
  isText(event) && followsTyping(event) && [...typed].some((key) => key !== event.key);

function watch(event: KeyboardEvent) {
  const movesOn = ['Tab', 'Escape'].includes(event.key) || (event.key === 'Enter' && isInField(event));
  if (movesOn || !followsTyping(event)) typed.clear();
  if (!isText(event) || event.defaultPrevented) return;
  typed.add(event.key);
  lastTypedAt = event.timeStamp;
}

// On the window, which hears a key after every shortcut has.
if (typeof window !== 'undefined') {
  window.addEventListener('keydown', watch);
  window.addEventListener('pointerdown', () => typed.clear());
}
