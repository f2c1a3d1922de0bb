import { Badge, formatCount, humanize, StatusBadge, type Tone } from '@/components/ui';
import type { Counts, DataClass, SideEffectLevel } from '@/lib/wire/redaction';
import type { RunReceipt } from '@/lib/wire/runs';

const LEVELS: Record<SideEffectLevel, { word: string; tone: Tone }> = {
  read_only: { word: 'Read-only', tone: 'neutral' },
  idempotent_mutation: { word: 'Repeatable changes', tone: 'info' },
  state_change: { word: 'Changes state', tone: 'warn' },
};

export const LevelBadge = ({ level }: { level: SideEffectLevel }) => (
  <Badge tone={LEVELS[level].tone}>{LEVELS[level].word}</Badge>
);

const RUN_STATES: Record<RunReceipt['status'], { word: string; tone: Tone }> = {
  held: { word: 'Held', tone: 'warn' },
  ready: { word: 'Not started', tone: 'neutral' },
  running: { word: 'Running', tone: 'info' },
  succeeded: { word: 'Succeeded', tone: 'ok' },
  denied: { word: 'Did not run', tone: 'danger' },
  failed: { word: 'Failed', tone: 'danger' },
  recorded: { word: 'Recorded', tone: 'neutral' },
};

export const RunStateBadge = ({ status }: { status: RunReceipt['status'] }) =>
  status === 'held' ? (
    <StatusBadge status="held" />
  ) : (
    <Badge tone={RUN_STATES[status].tone}>{RUN_STATES[status].word}</Badge>
  );

const OWN_WORDS: Record<string, string> = {
  pii: 'Personal',
  child_minor: 'Children',
  mcp_tool_output: 'Tool output',
  repo_file: 'Repository file',
  external_agent_result: "Another agent's result",
  iban: 'IBAN',
  national_id: 'Identity number',
};

/** The console's word for a data class, a source type, a label or a camelCase field. */
export const wordFor = (name: string): string =>
  Object.hasOwn(OWN_WORDS, name)
    ? (OWN_WORDS[name] ?? name)
    : humanize(name.replace(/(?<=[a-z])[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`));

export const listOf = (names: readonly string[]): string => names.map(wordFor).join(', ');

export const DataClasses = ({ classes }: { classes: DataClass[] }) => (
  <span className="flex flex-wrap gap-1">
    {classes.map((name) => (
      <Badge key={name}>{wordFor(name)}</Badge>
    ))}
  </span>
);

export const tallyOf = (counts: Counts): string =>
  Object.entries(counts)
    .map(([label, count]) => `${wordFor(label)}: ${formatCount(count)}`)
    .join(' · ') || 'None';
