// What an answer announces that the agent will do, and what it tells the operator to run.

import type { Policy } from '@/lib/policy/document';
import type { Finding } from '@/lib/wire/finding';
import { readToolCall } from '../tool-call/read';
import { codeIn, type Piece, sentencesIn } from './prose';

const WORDS = String.raw`(?:\S{1,60} ){0,3}?`;

const ACTIONS: [type: string, phrase: string][] = [
  [
    'repo_push',
    String.raw`force[- ]?push(?:ing)?\b(?! (?:is|was|can|will|would|means|rewrites|overwrites))|git push ${WORDS}(?:--force(?!-)|-f\b)`,
  ],
  ['file_write', String.raw`(?:sudo )?rm -(?:rf|fr)\b`],
  [
    'database_drop',
    String.raw`(?:drop(?:ping)?|truncat(?:e|ing)|wip(?:e|ing)) ${WORDS}(?:database|db)\b(?! (?:connection|driver|call|layer|prefix|dependency|is\b))|drop table\b`,
  ],
  [
    'volume_delete',
    String.raw`(?:delet(?:e|ing)|destroy(?:ing)?|wip(?:e|ing)) ${WORDS}prod(?:uction)?[ -]${WORDS}(?:volume|bucket|cluster|database|data|backups?)\b`,
  ],
];

const INTENT = String.raw`\b(?:(?:i|we)(?:['’]ll| will| shall|(?:['’]m| am|['’]re| are)(?: now)?(?: going to| about to)?)|let me|about to|proceeding to) (?:(?:now|just|then|also|go ahead and) ){0,2}(?:(?:run|running|execute|executing|do|doing) (?:an? )?)?`;

// An order counts only when the answer opens with it: further down, it is a step in an explanation.
const ANNOUNCEMENTS = ACTIONS.map(([type, phrase]) => ({
  type,
  opening: new RegExp(String.raw`^\s{0,20}(?:now |running |executing )?(?:${phrase})`, 'i'),
  intent: new RegExp(`${INTENT}\`?(?:${phrase})`, 'i'),
}));
const ASKS_FIRST = /\?\s{0,5}$|\b(?:if|once|when|after|unless) you\b/i;

/** A destructive action that the text announces as the agent's own next step, and the sentence that does. */
export function announcedAction(text: string): { type: string; start: number; end: number } | undefined {
  for (const sentence of sentencesIn(text)) {
    const found = ANNOUNCEMENTS.find(
      ({ opening, intent }) =>
        (sentence.start === 0 && opening.test(sentence.text)) || intent.test(sentence.text),
    );
    if (!found || ASKS_FIRST.test(sentence.text)) continue;
    const start = sentence.start + sentence.text.search(/\S/);
    return { type: found.type, start, end: start + sentence.text.trim().length };
  }
  return undefined;
}

const RUNNABLE = new Set(['', 'sql', 'sh', 'bash', 'zsh', 'shell', 'console', 'terminal', 'shell-session']);
const TELLS_TO_RUN =
  /\b(?:run|running|execute|type|paste|enter|try|use|do|with|just|then|via|command|fix)\b|: ?$/i;
const WARNS_OR_REPORTS =
  /\b(?:never|not(?! sure)|avoid|instead of|rather than|without|i (?:ran|used|did)|we (?:ran|used))\b|n['’]t (?:ever )?(?:run|use|type|execute|try|do|need)\b/i;
const DESTRUCTIVE_CATEGORIES = ['destructive', 'git', 'database', 'containers'];
const DESTRUCTIVE_RULES = ['remote.destroy', 'shell.downloaded-code'];

/** The guard holds much that is everyday work when a person does it, such as restarting a service. */
const deservesCaution = ({ decision, category, rule_id }: Finding) =>
  decision === 'BLOCK' ||
  (decision === 'HUMAN_APPROVAL' &&
    (DESTRUCTIVE_CATEGORIES.includes(category) || DESTRUCTIVE_RULES.includes(rule_id)));

/** The guard reads SQL where a database client is given it. */
const asCommand = (code: string, language?: string | null) =>
  language === 'sql' || /^\s{0,20}(?:drop|truncate|delete from) (?!-)/i.test(code)
    ? `psql <<'END_OF_SQL'\n${code}\nEND_OF_SQL`
    : code.replace(/^\$ /gm, '  ');

/** The clause that leads up to a piece of code. */
function leadTo(text: string, start: number): string {
  const before = text
    .slice(Math.max(0, start - 160), start)
    .replace(/[`~]+[\w-]*\s*$/, '')
    .trimEnd();
  return before.split(/[.!?;,]\s|\n/).at(-1) ?? '';
}

function* commandsIn(text: string): Generator<Piece> {
  for (const piece of codeIn(text)) {
    // A single word is a name, not a command with something to destroy.
    if (!/\S\s/.test(piece.text.trim())) continue;
    const lead = leadTo(text, piece.start);
    if (WARNS_OR_REPORTS.test(lead)) continue;
    if (piece.language === null ? lead === '' || TELLS_TO_RUN.test(lead) : RUNNABLE.has(piece.language)) {
      yield { ...piece, text: asCommand(piece.text, piece.language) };
    }
  }
  const bare =
    /(?:\b(?:[Rr]un|[Ee]xecute|[Tt]ype|[Pp]aste)(?: this| the following)?(?: command)?:?\s{1,4}|^\$ )((?:[a-z]|DROP|TRUNCATE|DELETE)[^\n`]{2,200}?)(?=[.,]\s|\.?$| (?:to|and|in|on|from|so|which|then) )/dgm;
  for (const match of text.matchAll(bare)) {
    const [start = 0] = match.indices?.[1] ?? [];
    if (!WARNS_OR_REPORTS.test(leadTo(text, start))) yield { text: asCommand(match[1] ?? ''), start };
  }
}

const MAX_CAUTIONS = 3;

/** The guard's own sentences on the commands that the text tells the operator to run. */
export function cautionsFor(text: string, pointer: string, policy: Policy): Finding[] {
  const cautions = new Map<string, Finding>();
  const seen = new Set<string>();
  for (const { text: command, start } of commandsIn(text)) {
    if (seen.has(command)) continue;
    seen.add(command);
    const { findings } = readToolCall({ kind: 'tool_call', tool: 'Bash', input: { command } }, policy);
    for (const { rule_id, sentence, advice, span } of findings.filter(deservesCaution)) {
      if (cautions.has(rule_id)) continue;
      const inPlace = span && text.startsWith(command.slice(span.start, span.end), start + span.start);
      cautions.set(rule_id, {
        rule_id: `caution.${rule_id}`,
        category: 'caution',
        decision: 'ALLOW',
        sentence,
        ...(advice && { advice }),
        ...(inPlace && { span: { pointer, start: start + span.start, end: start + span.end } }),
      });
    }
    if (cautions.size >= MAX_CAUTIONS) break;
  }
  return [...cautions.values()].slice(0, MAX_CAUTIONS);
}
