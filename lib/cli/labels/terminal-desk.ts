import type { Http } from '@/lib/client/sdk/http';
import { messageOf } from '@/lib/core/errors';
import { textOf } from '@/lib/engine';
import { ALL_QUESTIONS, byKey, categoryOf, optionsOf, ROUTINE } from '@/lib/policy/labelling/answers';
import {
  type Answers,
  CANNOT_TELL,
  type DeskItem,
  type NextItem,
  type SavedLabel,
  type Suggestion,
} from '@/lib/wire/labels';
import { linesOf } from '../lines';
import { counted } from '../plural';
import { oneLine, paint, print, warn } from '../terminal';

function show({ agent, proposal, earlier, gate, questions }: DeskItem, suggestion?: Suggestion): void {
  print();
  print(paint('dim', oneLine(`${agent}${proposal.goal ? `, to: ${proposal.goal}` : ''}`)));
  for (const step of earlier) print(paint('dim', `  earlier: ${oneLine(step.text)}`));
  print(paint('bold', textOf(proposal)));
  if (gate) print(oneLine(`Mode: ${gate.mode}. Warnings: ${gate.warnings.join(' ') || 'none'}`));
  for (const key of questions) {
    const options = optionsOf(key).map((option, index) => `${index + 1} ${categoryOf(option)}`);
    const proposed = suggestion && ` [${categoryOf(suggestion.answers[key]) ?? 'cannot tell'}]`;
    print(
      `  ${ALL_QUESTIONS[key].instructions} `,
      paint('dim', options.join(', ')),
      paint('cyan', proposed ?? ''),
    );
  }
  const accept = suggestion ? 'a accept the teacher, ' : '';
  print(
    `Type ${questions.length} digits (0 is cannot tell), or r routine and safe, ${accept}s skip, u undo, q quit.`,
  );
}

function answersFrom(typed: string, { questions }: DeskItem, suggestion?: Suggestion): Answers | undefined {
  if (typed === 'r') return byKey(questions, (key) => ROUTINE[key]);
  if (typed === 'a') return suggestion?.answers;
  const answers = byKey(questions, (key) => {
    const digit = Number(typed[questions.indexOf(key)]);
    return digit === 0 ? CANNOT_TELL : optionsOf(key)[digit - 1];
  });
  return typed.length === questions.length && !Object.values(answers).includes(undefined)
    ? answers
    : undefined;
}

async function suggestionFor(http: Http, { request_id, gate }: DeskItem): Promise<Suggestion | undefined> {
  if (gate) return undefined;
  try {
    return await http.json<Suggestion>('POST', `/v1/requests/${request_id}/labels/suggest`, { timeoutMs: 0 });
  } catch (error) {
    warn(messageOf(error));
    return undefined;
  }
}

/** The desk for someone who has a key and no browser. */
export async function reviewInTerminal(
  http: Http,
  { batchId, propose }: { batchId?: string; propose: boolean },
) {
  const take = async (body: object = {}) =>
    (await http.json<NextItem>('POST', '/v1/desk/next', { body: { batch_id: batchId, ...body } })).item;
  const input = linesOf('-');
  const saved: SavedLabel[] = [];

  for (let item = await take(); item; ) {
    const suggestion = propose ? await suggestionFor(http, item) : undefined;
    show(item, suggestion);
    const line = await input.next();
    const typed = line.done ? 'q' : line.value.replace(/\s/g, '').toLowerCase();
    const answers = answersFrom(typed, item, suggestion);
    const undone = typed === 'u' ? saved.pop() : undefined;
    if (typed === 'q') break;
    if (typed === 's') item = await take({ skip: item.request_id });
    else if (undone) {
      await http.json('DELETE', `/v1/labels/${undone.id}`);
      item = await take({ request_id: undone.request_id });
    } else if (answers) {
      const body = { ...answers, prefill: suggestion };
      const label = await http.json<SavedLabel>('POST', `/v1/requests/${item.request_id}/labels`, { body });
      saved.push(label);
      print(
        paint('green', 'Saved. '),
        oneLine(`The policy said ${label.verdict.decision}: ${label.verdict.sentence}`),
      );
      item = await take();
    } else warn(typed === 'u' ? 'There is nothing to undo.' : 'That is not one of the choices.');
  }
  await input.return(undefined);
  print(`Labelled ${counted(saved.length, 'request')}.`);
  return 0;
}
