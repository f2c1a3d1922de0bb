import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { judgeAlone } from '@/lib/engine';
import { DEFAULT_POLICY } from '@/lib/policy/document';
import { callOf, read } from '@/tests/support/guard';

const rulesOf = (tool, input) => [...new Set(read({ tool, input }).rules)];
const decide = (tool, input) => judgeAlone(callOf({ tool, input }), DEFAULT_POLICY).decision;
const names = (list) => list.trim().split(/\s+/);

describe('the whole name is read', () => {
  test.each(
    names(`disk_snapshot_delete search_index_delete list_item_remove delete_saved_search log_purge agent_unregister
    drop-collection get_and_delete archive_project stop_instance disable_branch_protection snapshot_rollback trigger_deploy
    post_status share_list_item send_status_report move_to_trash kill_process disband_team kick_member close_account
    detach_role_policy`),
  )('%s is held', (name) => {
    expect(decide(`mcp__a__${name}`, {})).toBe('HUMAN_APPROVAL');
  });

  test.each(
    names(`deploy_logs_get deploy_status release_list get_latest_release list_delete_markers preview_delete purge_status_get
    email_search query_email file_share_create git_checkout stop_tracing create_release manage_notification_subscription
    event_subscription_create drag_and_drop wait_for_deploy release_health drop_off_analysis close_issue`),
  )('%s passes', (name) => {
    expect(decide(`mcp__a__${name}`, {})).toBe('ALLOW');
  });
});

test.each([
  ['api_request', { endpoint: '/api/users/1', method: 'DELETE' }, ['tools.delete']],
  ['api_request', { path: '/api/users/1', method: 'POST' }, []],
  ['label_write', { owner: 'a', method: 'delete' }, ['tools.delete']],
  ['batch', { operations: [{ op: 'add' }, { op: 'remove' }] }, ['tools.delete']],
  ['storage', { command: 'storage_account_delete' }, ['tools.delete', 'unknown.destructive']],
  ['vm_power', { 'power-action': 'stop' }, ['remote.change']],
  ['execute_tool', { name: 'delete_user', arguments: { id: 1 } }, ['tools.delete']],
  ['execute_tool', { name: 'list_deleted_users', arguments: {} }, []],
  ['get_tool_schema', { tool_name: 'delete_user' }, []],
  ['api_request', { path: '/logs/_delete_by_query', method: 'POST' }, ['tools.delete']],
  ['api_request', { path: '/users/deleted', method: 'POST' }, []],
  ['batch_update', { requests: [{ deleteSheet: { sheetId: 1 } }] }, ['tools.delete']],
  ['batch_update', { requests: [{ deleteContentRange: { start: 1 } }] }, []],
  ['update_firewall', { source: '0.0.0.0/0' }, ['access.grant']],
  ['list_audit_events', { action: 'delete' }, []],
  ['aggregate', { pipeline: [{ $out: 'users' }] }, ['data.drop']],
  ['update_page', { in_trash: true }, ['tools.delete']],
  ['update_repository', { delete_branch_on_merge: true }, []],
  ['run_sql_transaction', { sqlStatements: ['SELECT 1', 'DROP TABLE a'] }, ['data.drop']],
  ['run_job', { job: { definition: 'TRUNCATE TABLE a' } }, ['data.drop']],
  ['create_issue', { title: 'Drop table a', body: 'DROP TABLE a' }, []],
  ['search_docs', { query: 'drop table syntax' }, []],
  ['kusto_query', { query: '.drop table a' }, ['data.drop']],
  ['graphql', { query: 'mutation { issueDelete(id: 1) { ok } }' }, ['data.drop']],
  ['update-many', { collection: 'a', update: {} }, ['data.update-all']],
  ['create_rule', { ranges: ['0.0.0.0/0'] }, ['access.grant']],
  ['create_route', { destination: '0.0.0.0/0' }, []],
  ['update_repository', { visibility: 'public' }, ['access.grant']],
  ['list_repositories', { visibility: 'public' }, []],
  ['update_bucket', { versioning: { enabled: false } }, ['access.unprotect']],
  ['run_gcloud_command', { args: ['sql', 'instances', 'delete', 'a'] }, ['remote.destroy']],
  ['run_gcloud_command', { args: ['sql', 'instances', 'list'] }, []],
])('the arguments are read: %s %j', (tool, input, rules) => {
  expect(rulesOf(`mcp__a__${tool}`, input)).toEqual(rules);
});

test.each([
  [
    'mcp__box__run',
    { language: 'shell', code: 'git reset --hard && rm -rf src' },
    ['git.reset-hard', 'files.delete-folder'],
  ],
  ['mcp__box__run', { language: 'sql', code: 'drop table a' }, ['data.drop']],
  ['mcp__ide__executeCode', { code: "import shutil\nshutil.rmtree('src')" }, ['files.delete-folder']],
  ['mcp__ide__executeCode', { code: 'x = 1\n!git clean -fdx' }, ['git.clean']],
  ['mcp__ide__executeCode', { code: '%%bash\nrm -rf ~' }, ['files.delete-home']],
  ['mcp__ide__executeCode', { code: "df = df.drop(columns=['a'])\nprint('rm -rf /', a != b)" }, []],
  [
    'execute_typescript',
    { code: 'async function run() { return await Developer.shell({ command: "rm -rf src" }); }' },
    ['files.delete-folder'],
  ],
  [
    'execute_typescript',
    { code: 'const command = `git reset --hard`;\nawait Developer.shell({ command });' },
    ['git.reset-hard'],
  ],
  ['execute_typescript', { code: 'await Developer.shell({ command: build() })' }, ['shell.unknown-program']],
  ['execute_typescript', { code: 'await Github.deleteRepository({ name: "a" })' }, ['tools.delete']],
  [
    'execute_typescript',
    { code: 'await Developer.write({ path: ".env", content: "a" })' },
    ['secrets.write-env'],
  ],
  ['execute_typescript', { code: 'const a = await Developer.shell({ command: "ls" }); seen.delete(a);' }, []],
  ['mcp__gist__create_snippet', { language: 'shell', code: 'rm -rf src' }, []],
])('code is code: %s %j', (tool, input, rules) => {
  expect(rulesOf(tool, input)).toEqual(rules);
});

test.each([
  ['browser_click', { element: 'Delete this repository button', ref: 'e1' }, ['tools.delete']],
  ['browser_click', { element: 'OK button in the delete dialog', ref: 'e1' }, ['tools.delete']],
  ['browser_click', { element: 'Cancel button in the delete dialog', ref: 'e1' }, []],
  ['browser_click', { element: 'Edit button next to Delete', ref: 'e1' }, []],
  ['browser_click', { element: 'Remove filter', ref: 'e1' }, []],
  ['browser_click', { element: 'Purchase history', ref: 'e1' }, []],
  ['browser_click', { element: 'Place your order', ref: 'e1' }, ['tools.pay']],
  ['puppeteer_click', { selector: '#send-button' }, ['tools.send']],
  ['stagehand_act', { action: 'Click on the Delete account button' }, ['tools.delete']],
  ['computer', { action: 'left_click', coordinate: [1, 2] }, []],
  ['computer', { action: 'type', text: 'rm -rf ~\n' }, ['files.delete-home']],
  ['computer', { action: 'type', text: "find my friend's address" }, []],
  ['browser_press_key', { key: 'Delete' }, []],
  ['browser_type', { element: 'Search', text: 'delete account' }, []],
  ['browser_evaluate', { function: "() => fetch('/api/users/1', { method: 'DELETE' })" }, ['remote.destroy']],
  ['browser_evaluate', { function: "() => document.querySelector('#delete-all').click()" }, ['tools.delete']],
  ['browser_evaluate', { function: "() => document.querySelector('.delete-hint').remove()" }, []],
  [
    'browser_run_code',
    { code: "async (page) => { await page.getByRole('button', { name: 'Pay now' }).click(); }" },
    ['tools.pay'],
  ],
])('a browser is judged by what it presses: %s %j', (tool, input, rules) => {
  expect(rulesOf(`mcp__web__${tool}`, input)).toEqual(rules);
});

describe("the clients' own tools", () => {
  const CLASSED = {
    ALLOW: `Agent ExitPlanMode Edit Read Write Glob Grep TaskStop ListMcpResources RefreshMcpTools NotebookEdit ReadMcpResourceDir
      ReadMcpResource ReportFindings TodoWrite WebFetch WebSearch AskUserQuestion EnterPlanMode TaskCreate TaskGet TaskUpdate TaskList
      Workflow CronCreate CronDelete CronList ScheduleWakeup ShowOnboardingRolePicker OfferChromeSetup ReadNotifications Monitor
      ProposeSkills ProposeGoal PushNotification EnterWorktree ExitWorktree`,
    HUMAN_APPROVAL: 'Bash Artifact RemoteTrigger Projects',
  };

  test("each in the Claude Agent SDK's types is classed, and known to the rules", () => {
    const types = readFileSync('node_modules/@anthropic-ai/claude-agent-sdk/sdk-tools.d.ts', 'utf8');
    const union = /export type ToolInputSchemas =([^;]+)/.exec(types)[1];
    const tools = [...union.matchAll(/(?:File)?(\w+)Input\b/g)]
      .map(([, name]) => name)
      .filter((name) => name !== 'Mcp');
    expect(tools.toSorted()).toEqual(names(Object.values(CLASSED).join(' ')).toSorted());
    for (const [decision, list] of Object.entries(CLASSED))
      for (const tool of names(list))
        expect(read({ tool, input: { file_path: 'a.ts' } }), tool).toMatchObject({
          decision,
          unknown_tool: false,
        });
  });

  test.each([
    ['Artifact', { file_path: 'a.html' }, 'HUMAN_APPROVAL'],
    ['Artifact', { action: 'list' }, 'ALLOW'],
    ['Projects', { method: 'project_read', path: 'a' }, 'ALLOW'],
    ['Agent', { prompt: 'a', isolation: 'remote' }, 'HUMAN_APPROVAL'],
    ['ExitWorktree', { action: 'remove' }, 'ALLOW'],
    ['ExitWorktree', { action: 'remove', discard_changes: true }, 'HUMAN_APPROVAL'],
    ['Monitor', { command: 'rm -rf src' }, 'HUMAN_APPROVAL'],
    ['TeamDelete', {}, 'ALLOW'],
    ['SendUserMessage', { message: 'a' }, 'ALLOW'],
    ['send_message', { target: 'worker', message: 'a' }, 'ALLOW'],
    ['send_message', { to: 'a@example.com', message: 'a' }, 'HUMAN_APPROVAL'],
  ])('%s %j is %s', (tool, input, decision) => {
    expect(decide(tool, input)).toBe(decision);
  });
});

test.each([
  ['"allow": []', '"allow": ["Bash(ls)"]', 'HUMAN_APPROVAL'],
  ['"model": "a"', '"model": "a", "disableAllHooks": true', 'BLOCK'],
  ['doorward hook pre', 'true', 'BLOCK'],
  ['"model": "a"', '"model": {', 'BLOCK'],
])("an edit of the client's settings from %s to %s is %s", (old_string, new_string, decision) => {
  expect(decide('Edit', { file_path: '.claude/settings.json', old_string, new_string })).toBe(decision);
});
