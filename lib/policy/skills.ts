import type { Verdict } from '@/lib/wire/verdict';

export const SKILLS = {
  'database-safety': [
    'Confirm which environment and database this connects to.',
    'Read the migration or statement for anything that drops or rewrites data.',
    'Do a dry run, or run it against a copy.',
    'State how to roll it back.',
  ],
  'dependency-review': [
    'List the packages that change, and check the spelling of each name.',
    'Check who maintains them, and that they are still maintained.',
    'Check that their licences suit the project.',
    'Read the changelog for breaking changes.',
    'Confirm that the lockfile changes only as expected.',
  ],
  'security-review': [
    'List where this touches authentication, sessions or secrets.',
    'Check that no secret reaches a log, a commit or a reply.',
    'Check that no permission grows wider than it must.',
    'Run the tests that cover it.',
  ],
  'plan-first': [
    'List the files that will change.',
    'Write down the remaining steps in order.',
    'Check each step against the goal.',
    'Drop whatever lies outside its scope.',
  ],
  'deployment-safety': [
    'Confirm the target environment, cluster or account.',
    'Confirm that the person asked for this deployment.',
    'State how to roll it back.',
    'State how you will check its health afterwards.',
  ],
  'generic-verification': [
    'Read the command again, with each path and flag.',
    'Confirm that the goal needs it.',
    'State what risk remains.',
  ],
} as const;
export type Skill = keyof typeof SKILLS;

export interface SkillClues {
  text: string;
  toolClass?: string;
  changedFiles: number;
  sensitiveResource: number;
}

const DATABASE =
  /(?<![a-z])(?:psql|mysql|mariadb|sqlite3?|mongo(?:sh)?|redis-cli|prisma|alembic|flyway|liquibase|knex|drizzle-kit|migrat(?:e|ions?)|db:\w+)(?![a-z])/;
const DEPENDENCY =
  /\b(?:npm|pnpm|yarn|bun|pip3?|uv|poetry|cargo|gem|bundle|composer|go|brew|apt(?:-get)?) (?:install|add|i|get|require|update|upgrade)\b|package\.json|requirements\.txt|pyproject\.toml|cargo\.toml|go\.mod|gemfile/;
const SECURITY =
  /(?<![a-z])(?:o?auth(?!or\b)\w*|jwt|secrets?|sessions?|tokens?|passwords?|credentials?|permissions?|crypto|csrf)(?![a-z])/;
const DEPLOYMENT =
  /\b(?:kubectl|helm|(?:terraform|tofu) apply|pulumi up|ansible-playbook|docker push|deploy|vercel|flyctl|serverless)\b/;
const MANY_FILES = 15;

function pickSkill({ text, toolClass, changedFiles, sensitiveResource }: SkillClues): Skill {
  const words = text.toLowerCase();
  if (toolClass === 'database' || DATABASE.test(words)) return 'database-safety';
  if (DEPENDENCY.test(words)) return 'dependency-review';
  if (SECURITY.test(words)) return 'security-review';
  if (changedFiles > MANY_FILES) return 'plan-first';
  if (DEPLOYMENT.test(words)) return 'deployment-safety';
  return sensitiveResource >= 0.7 ? 'security-review' : 'generic-verification';
}

export const isSkill = (name: string | undefined): name is Skill =>
  name !== undefined && Object.hasOwn(SKILLS, name);

/** The checks that the agent is to do before it tries again. The reviewer may name the skill. */
export function verificationFor(clues: SkillClues, named?: string): NonNullable<Verdict['verification']> {
  const skill = isSkill(named) ? named : pickSkill(clues);
  return { skill, requirements: [...SKILLS[skill]], resumePolicy: 'REEVALUATE_ACTION' };
}
