const SEQUENCE = /^(?:(-?\d{1,9})\.\.(-?\d{1,9})|([a-z])\.\.([a-z]))(?:\.\.-?\d+)?$/i;
/** Enough of a sequence to pass any sensible threshold on the number of files. */
const SEQUENCE_SAMPLE = 64;

function sequence(body: string): string[] | undefined {
  const match = SEQUENCE.exec(body);
  if (!match) return undefined;
  const letters = match[3] !== undefined;
  const from = match[3]?.charCodeAt(0) ?? Number(match[1]);
  const to = match[4]?.charCodeAt(0) ?? Number(match[2]);
  return Array.from({ length: Math.min(Math.abs(to - from) + 1, SEQUENCE_SAMPLE) }, (_, i) => {
    const value = from + Math.sign(to - from) * i;
    return letters ? String.fromCharCode(value) : String(value);
  });
}

/** Expands one innermost group, if there is any. */
function expandOnce(text: string): string[] | undefined {
  for (const match of text.matchAll(/\{([^{}]*)\}/g)) {
    const body = match[1] ?? '';
    const choices = body.includes(',') ? body.split(',') : sequence(body);
    if (choices)
      return choices.map((c) => text.slice(0, match.index) + c + text.slice(match.index + match[0].length));
  }
  return undefined;
}

export function expandBraces(text: string, spend: (units: number) => void): string[] {
  const done = new Set<string>();
  const pending = [text];
  for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
    spend(next.length * next.split(',').length + 32);
    const choices = expandOnce(next);
    if (!choices) done.add(next);
    else for (const choice of choices.reverse()) pending.push(choice);
  }
  return [...done];
}
