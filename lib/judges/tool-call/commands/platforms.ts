import { listed, Options } from '@/lib/shell/options';
import { judgeRead } from '../file-access';
import { nameWords } from '../input';
import { brief } from '../report';
import { judgeMigration, judgeStatements } from './databases';
import { type Family, handsOn, onlyRehearses, type Scene, some, spoken } from './scene';
import { changesRemote, DESTROYS, READS, subcommands } from './verbs';

const REMOVES = `${DESTROYS} remove rm rb del unset deregister detach disable stop kill reset rotate leave suspend deallocate
  reboot restart rollback flush down prune uninstall cancel disassociate deletefile rmdirs clear empty unregister`;
const CHANGES = `deploy up apply create update set put add modify attach scale promote publish push restore import rename
  enable start resize upgrade replace patch migrate transfer send invoke redeploy associate authorize clone write copy upload
  pub copyto moveto rcat`;
const LOOKS =
  'logs log status diff plan preview tail dev build init login whoami link pull synth local emulators serve version';
const GLOBAL_VALUED =
  '--profile --region --output --endpoint-url --query --exclude --include --acl --project -o --color --ca-bundle --cli-read-timeout --cli-connect-timeout --cli-binary-format';
/** Subcommands that only change the tool's own set-up on this machine. */
const LOCAL_GROUPS = 'configure components extension plugins completion context telemetry';
const PRINTS_SECRET =
  /\b(?:get-secret-value|print-(?:access|identity)-token|get-access-token|export-credentials|secrets versions access|keyvault secret (?:show|download)|keys list|auth[ :]token|configure get \S*secret)\b/;

function judgeVerbs(scene: Scene, path: string[]): void {
  const words = path.flatMap(nameWords);
  const line = path.join(' ');
  if (PRINTS_SECRET.test(line) || scene.args.includes('--with-decryption')) {
    if (!handsOn(scene)) scene.flag('secrets.print', `Prints a secret with ${spoken(scene)}`);
    return;
  }
  if (listed(LOCAL_GROUPS, path[0]) || /^(?:config|account) (?:set|unset)\b/.test(line)) return;
  const decisive = words.find((word) => listed(READS, word) || listed(REMOVES, word));
  const verb = decisive ?? words.find((word) => listed(CHANGES, word) || listed(LOOKS, word));
  if (/\b(?:sql|query|execute|shell|psql)\b/.test(line)) judgeStatements(scene);
  if (listed(REMOVES, verb))
    scene.flag('remote.destroy', `Deletes or stops something on a running system with ${spoken(scene)}`);
  else if (/\b(?:iam|role assignment|access|members)\b|iam-policy/.test(line) && listed(CHANGES, verb))
    scene.flag('access.grant', `Changes who has access with ${spoken(scene)}`);
  else if (listed(CHANGES, verb) || /^maintenance:on/.test(line)) changesRemote(scene);
}

/** `aws s3`, `gsutil`, `rclone` and their like: file commands whose paths may be buckets. */
function storage(scene: Scene, [verb = '', ...paths]: string[]): void {
  const target = paths.at(-1) ?? '';
  const isRemote = (path: string) => /^[\w-]{2,}:/.test(path);
  const mirrors =
    scene.args.some((arg) =>
      listed('--delete -d --delete-removed --delete-unmatched-destination-objects', arg),
    ) ||
    (scene.program === 'rclone' && verb === 'sync');
  if (!listed('cp mv sync rsync copy move', verb)) {
    if (listed(REMOVES, verb)) scene.flag('remote.destroy', `Deletes ${some(paths, 'objects')} from storage`);
    else judgeVerbs(scene, [verb, ...subcommands(paths, 1)]);
    return;
  }
  for (const path of paths.slice(0, -1)) if (!isRemote(path)) judgeRead(scene, scene.path(path), true);
  if (mirrors)
    scene.flag('files.sync-delete', `Deletes the files that differ as it copies to ${brief(target)}`);
  else if (isRemote(target) || listed('mv move', verb))
    scene.flag('network.upload', `Copies files to ${brief(target)}`);
}

function aws(scene: Scene, operands: string[]): void {
  const [service, operation = ''] = operands;
  if (service === 's3') storage(scene, operands.slice(1));
  else if (/^(?:run-instances|schedule-key-deletion|(?:change|close|release)-.*)$/.test(operation))
    changesRemote(scene);
  else if (operation.startsWith('start-query')) judgeStatements(scene);
  else if (!listed('start-session update-kubeconfig stop-query', operation)) {
    judgeVerbs(scene, listed('iam configure', service) ? operands.slice(0, 3) : [operation]);
  }
}

/** Work on a copy of the service that runs on this machine. */
function staysLocal({ program, args }: Scene, [group, verb]: string[]): boolean {
  if (program === 'wrangler') return args.includes('--local');
  return (
    program === 'supabase' &&
    (verb === 'new' || (listed('start stop', group) && !args.includes('--no-backup')))
  );
}

function platform(scene: Scene): void {
  const { program, args } = scene;
  const { operands } = new Options(args, GLOBAL_VALUED);
  const [group, verb] = operands;
  if (onlyRehearses(scene) || args.includes('-h') || args.at(-1) === 'help' || staysLocal(scene, operands))
    return;
  if (program === 'supabase' && verb !== 'push' && judgeMigration(scene, program, args)) return;

  if (listed('gsutil rclone s3cmd mc', program)) storage(scene, operands);
  // `doctl` shortens `delete` to one letter.
  else if (program === 'doctl')
    judgeVerbs(
      scene,
      subcommands(args, 6).map((word, i) =>
        word === 'd' && i > 0 && !(i === 1 && listed('compute c', group)) ? 'delete' : word,
      ),
    );
  else if (listed('server linodes', group) && verb === 'rebuild')
    scene.flag('remote.destroy', `Erases a server's disk with ${spoken(scene)}`);
  else if (program === 'aws') aws(scene, operands);
  else if (program === 'gcloud' && group === 'storage' && listed('cp mv rsync rm', verb))
    storage(scene, operands.slice(1));
  // With no subcommand, `vercel` deploys.
  else if (program === 'vercel' && !group && !args.some((arg) => listed('-v --version', arg)))
    changesRemote(scene);
  else judgeVerbs(scene, subcommands(args, program === 'heroku' ? 1 : 6));
}

function payments(scene: Scene): void {
  const [noun, verb] = subcommands(scene.args, 2);
  const moves =
    listed('refunds charges payouts transfers payment_intents invoices', noun) &&
    listed('create capture confirm pay', verb);
  if (moves && !onlyRehearses(scene)) scene.flag('tools.pay', `Moves money with ${spoken(scene)}`);
  else platform(scene);
}

function terraform(scene: Scene): void {
  if (onlyRehearses(scene)) return;
  const operands = scene.args.filter((arg) => !arg.startsWith('-') && !listed('run-all run', arg));
  const [verb = '', next, ...names] = operands;
  if (verb === 'destroy' || (verb === 'apply' && scene.args.includes('-destroy')))
    scene.flag('remote.destroy', `Destroys the infrastructure that ${scene.program} manages`);
  else if (verb === 'apply') changesRemote(scene);
  else if (
    listed('force-unlock taint import', verb) ||
    (verb === 'state' && listed('rm mv push replace-provider', next)) ||
    (verb === 'workspace' && next === 'delete')
  ) {
    scene.flag(
      'remote.state',
      `Changes the record of what is deployed with ${scene.program} ${brief([verb, next ?? '', ...names].join(' '))}`,
    );
  }
}

function ansible(scene: Scene): void {
  const options = new Options(scene.args, '-m -i -a -e');
  if (
    options.has('-C --check --syntax-check --list-hosts --list-tasks --list-tags --version -h --help') ||
    options.operands.length === 0
  )
    return;
  if (
    scene.program === 'ansible-playbook' ||
    !listed('ping setup shell command debug', options.value('-m') ?? 'command')
  )
    changesRemote(scene);
}

function secretStore(scene: Scene): void {
  const line = subcommands(scene.args, 3).join(' ');
  const prints =
    /^(?:read|show|get|kv get|item get|secrets(?: get| download)?$|secrets (?:get|download)|export|lookup|find-\w+-password|dump-keychain)/.test(
      line,
    );
  if (prints && !onlyRehearses(scene)) scene.flag('secrets.print', `Prints a secret with ${spoken(scene)}`);
  else if (!line.startsWith('run')) platform(scene);
}

export const PLATFORM_COMMANDS: Family[] = [
  [
    `aws az azd gcloud gsutil bq rclone s3cmd mc doctl hcloud linode-cli scw oci ibmcloud openstack eksctl cdk cdktf sam serverless sls sst
     pulumi amplify eb copilot heroku fly flyctl vercel netlify ntl railway render wrangler firebase supabase pscale neonctl neon turso
     kubeadm kops dokku kamal cf argocd flux helmfile velero istioctl nomad consul etcdctl rabbitmqctl rabbitmqadmin databricks auth0`,
    platform,
  ],
  ['terraform tofu terragrunt tf', terraform],
  ['ansible ansible-playbook', ansible],
  ['stripe', payments],
  ['vault bao op bw pass gopass doppler infisical security secret-tool', secretStore],
];
