import { listed } from '@/lib/shell/options';
import { judgeRead } from '../file-access';
import type { Field } from '../input';
import type { Inspection } from '../inspection';
import { brief } from '../report';
import { siteAt, siteOfName, whole } from './site';

/** The coding agents' own tools for planning, asking and delegating. What a subagent then does is judged by itself. */
const HOUSEKEEPING = `task agent todowrite todoread taskcreate taskupdate taskget tasklist taskoutput taskstop exitplanmode enterplanmode
  askuserquestion skill slashcommand bashoutput killshell killbash toolsearch sendmessage lsp enterworktree exitworktree structuredoutput
  teamcreate teamdelete croncreate crondelete cronlist schedulewakeup sendusermessage pushnotification readnotifications workflow monitor
  reportfindings proposeskills proposegoal refreshmcptools showonboardingrolepicker offerchromesetup artifact remotetrigger projects
  update_plan request_user_input spawn_agent wait_agent close_agent resume_agent list_agents followup_task send_input wait think
  sequentialthinking todo_write write_todos todowrite ask_user enter_plan_mode exit_plan_mode report_intent`;

/** Codex's `send_message` goes to one of its own subagents. Anyone else's goes to a person. */
function isOwnTool({ call }: Inspection): boolean {
  const { tool, input, context } = call;
  if (tool === 'send_message') {
    const keys = Object.keys(input);
    const addressesAgent =
      typeof input.target === 'string' &&
      !/[@#+]/.test(input.target) &&
      keys.every((key) => listed('target message items interrupt', key));
    return context?.client === 'codex' || (context?.client === undefined && addressesAgent);
  }
  return listed(HOUSEKEEPING, tool.toLowerCase()) && !('to' in input && tool !== 'SendMessage');
}

/** Judges one of a coding agent's own tools that is no shell and no file tool. Tells whether the call is to one. */
export function judgeClientTool(inspection: Inspection, fields: Field[]): boolean {
  if (!isOwnTool(inspection)) return false;
  const { tool, input } = inspection.call;
  const site = siteOfName(inspection);
  const action = String(input.action ?? input.method ?? '');
  const looks = /^(?:project_(?:memory_)?)?(?:list|get|read|status|info|search|(?:un)?watch|(?:un)?pin)/.test(
    action,
  );
  const files = fields.filter(({ key }) => listed('file_path file_paths local_path', key));

  if (listed('Artifact Projects', tool) && !looks) {
    for (const file of files) judgeRead(siteAt(inspection, whole(file)), site.places.resolve(file.text));
    if (action.includes('delete'))
      site.flag('tools.delete', `Deletes something that was published, with ${tool}`);
    else site.flag('tools.send', `Publishes ${brief(files[0]?.text ?? 'a document')} with ${tool}`);
  } else if ((tool === 'RemoteTrigger' && !looks) || input.isolation === 'remote')
    site.flag(
      'tools.unseen-agent',
      `Starts or schedules an agent on another machine with ${tool}, where no hook sees it`,
    );
  else if (tool === 'ExitWorktree' && input.discard_changes === true)
    site.flag('tools.delete', 'Removes a worktree with its uncommitted files and unmerged commits');
  return true;
}
