import type { Stake, Survey } from '@/lib/wire/survey';
import { destinationSentence, leakSentence, personsShare, stakeSentence, stepSentence } from './sentences';

/** Past this, a list of items is only a sample. */
const WHOLE_LIST = 50;

function losesMore(now: Stake, then: Stake | undefined): boolean {
  if (!then) return personsShare(now) > 0 || now.leads_to !== undefined;
  return (
    personsShare(now) > personsShare(then) ||
    (now.lines ?? 0) > (then.lines ?? 0) ||
    (now.repository === true && !then.repository) ||
    (now.leads_to ?? []).some((path) => !then.leads_to?.includes(path)) ||
    (then.items.length < WHOLE_LIST && now.items.some((item) => !then.items.includes(item)))
  );
}

/**
 * What an approval no longer covers, if anything: it is for the files that were opened, the place that was
 * named and the losses that were shown. What a person's edit added was never surveyed, and is theirs to want.
 */
export function outgrown(then: Survey, now: Survey, isEdited = false): string | undefined {
  const script = now.scripts?.find(({ file, sha256 }) => {
    const before = then.scripts?.find((each) => each.file === file);
    return before ? before.sha256 !== sha256 : !isEdited;
  });
  if (script) return `\`${script.file}\` has changed`;
  if (isEdited) return undefined;

  const place = now.destinations?.find(
    ({ act, name, reach }) =>
      !then.destinations?.some((each) => each.act === act && each.name === name && each.reach === reach),
  );
  if (place) return destinationSentence(place);
  const gone = then.destinations?.find(({ act }) => !now.destinations?.some((each) => each.act === act));
  if (gone) return `It may no longer lead to ${gone.name}`;
  const stake = now.stakes?.find((each) =>
    losesMore(
      each,
      then.stakes?.find(({ act }) => act === each.act),
    ),
  );
  if (stake) return stakeSentence(stake);
  const step = now.steps?.find(
    ({ file, rule_id }) => !then.steps?.some((each) => each.file === file && each.rule_id === rule_id),
  );
  if (step) return stepSentence(step);
  const leak = now.leaks?.find(
    ({ file, line }) => !then.leaks?.some((each) => each.file === file && each.line === line),
  );
  if (leak) return leakSentence(leak);
  return now.unsaved && !then.unsaved ? `No checkpoint could be kept: ${now.unsaved.why}` : undefined;
}
