import type { Destination, Survey } from '@/lib/wire/survey';
import { HELD, type RuleText } from './rule';

const surveyed = (command: string, survey: Survey) => ({
  tool: 'Bash',
  input: { command },
  context: { survey },
});

const migration = (name: string, reach: Destination['reach']) =>
  surveyed('prisma migrate deploy', {
    destinations: [{ act: '1 database', kind: 'database', name, source: 'DATABASE_URL in .env', reach }],
  });

/** Rules that only a survey of the machine can set off. */
export const SURVEY_RULES = {
  'data.remote': {
    ...HELD,
    category: 'database',
    effect: 'changes_remote',
    sentence: 'Changes a database on another machine',
    advice: 'Point the command at a local database, or ask the person to run it.',
    match: [migration('db.example.com', 'remote')],
    no_match: [migration('localhost', 'local')],
  },
  'secrets.commit': {
    ...HELD,
    category: 'secrets',
    effect: 'reads_secret',
    sentence: 'Commits or pushes a secret',
    advice: 'Leave the file out and add it to .gitignore, or put a placeholder in place of the value.',
    match: [surveyed('git commit -am x', { leaks: [{ file: '.env', line: 1, text: 'API_KEY=[REDACTED]' }] })],
    no_match: [surveyed('git commit -am x', {})],
  },
  'files.unsaved': {
    ...HELD,
    category: 'destructive',
    sentence: "Destroys a person's file that no checkpoint could take",
    advice: 'Move the file aside instead, or ask the person.',
    match: [surveyed('rm film.mov', { unsaved: { why: 'it is too large', items: ['film.mov'] } })],
    no_match: [surveyed('rm film.mov', { saved: true })],
  },
} satisfies Record<string, RuleText>;
