import { FILE_RULES } from './files';
import { GIT_RULES } from './git';
import { REMOTE_RULES } from './remote';
import type { BuiltInRule, RuleText } from './rule';
import { SECRET_RULES } from './secrets';
import { SURVEY_RULES } from './survey';
import { SYSTEM_RULES } from './system';
import { TOOL_RULES } from './tools';

export type { BuiltInRule, Example } from './rule';

const RULES = {
  ...FILE_RULES,
  ...SECRET_RULES,
  ...GIT_RULES,
  ...REMOTE_RULES,
  ...SYSTEM_RULES,
  ...TOOL_RULES,
  ...SURVEY_RULES,
};

export type RuleId = keyof typeof RULES;

export const isRuleId = (id: string): id is RuleId => Object.hasOwn(RULES, id);

export const ruleById = (id: RuleId): RuleText => RULES[id];

/** Plain data, which a browser page can import. */
export const BUILT_IN_RULES: BuiltInRule[] = Object.entries(RULES).map(([id, rule]) => ({ id, ...rule }));
