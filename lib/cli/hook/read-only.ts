import type { ToolUse } from '../agents/client';

// Most calls only read, and they must not pay for loading the shell reader. So this knows the plainest
// forms by sight. Whatever it does not know is surveyed.

const TOOL =
  /^(?:Read|Grep|Glob|LS|NotebookRead|WebFetch|WebSearch|TodoWrite|TodoRead|Task\w*|Agent|ToolSearch|BashOutput|AskUserQuestion|E\w+PlanMode|Skill|update_plan|view_image|(?:mcp__[\w-]+__)?(?:read|list|get|search)(?!\w*_(?:and|or|then)_)_\w+)$/;
const COMMAND =
  /^(?:(?:ls|cat|head|tail|wc|pwd|cd|echo|printf|grep|egrep|rg|stat|file|du|df|which|whoami|date|nl|cut|tr|jq|diff|cmp|basename|dirname|realpath|true|sleep|find|ps)(?: |$)|(?:sort|uniq)(?: -[a-np-z]+)*$|git (?:status|diff|log|show|blame|grep|ls-files|rev-parse)(?: |$)|git branch(?: -[avr]+| --show-current)*$)/;
const PRINTS_LINES = /\bsed -n (['"]?)[\d,]+p\1(?=(?: [\w./]\S*)* *(?:$|[|;&]))/g;
const ACTING_FLAG = /(?:^|[\s'"])-(?:delete|exec|ok|fprint|fls|-output|-pre\b|-open-files|O)/;
const QUOTED = /'[^']*'|"[^"$`\\]*"/g;
const LONGEST = 2_000;

/** Whether a call plainly changes nothing. */
export function isPlainlyReadOnly({ tool, input }: ToolUse): boolean {
  const { command } = input;
  if (typeof command !== 'string') return TOOL.test(tool);
  if (tool !== 'Bash' || command.length > LONGEST || ACTING_FLAG.test(command)) return false;
  const bare = command
    .replace(PRINTS_LINES, 'cat')
    .replace(QUOTED, 'text')
    .replace(/ 2>&1| 2?> ?\/dev\/null\b/g, '');
  return (
    !/[$`<>(){}\\'"#]/.test(bare) && bare.split(/&&|\|\||[|;&\n]/).every((part) => COMMAND.test(part.trim()))
  );
}
