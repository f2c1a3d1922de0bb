import { listed, Options } from '@/lib/shell/options';
import { judgeRead } from '../file-access';
import { brief } from '../report';
import { type Family, handsOn, onlyRehearses, type Scene, some, spoken } from './scene';
import { changesRemote } from './verbs';

function forgeApi(scene: Scene): void {
  const options = new Options(scene.args, '-X --method -f -F --field --raw-field -H --jq -q --input');
  const method =
    options.value('-X --method')?.toUpperCase() ??
    (options.has('-f -F --field --raw-field --input') ? 'POST' : 'GET');
  const route = options.operands[1] ?? '';
  const mutates =
    route === 'graphql' &&
    scene.args.some((arg) => arg.includes('mutation') && /\b(?:delete|archive|transfer)[A-Z]/.test(arg));
  if (method === 'GET' || /\/(?:reactions|labels|assignees|requested_reviewers)\b/.test(route)) return;
  if (method === 'DELETE' || mutates) scene.flag('forge.destroy', `Deletes ${brief(route)} on the forge`);
  else if (
    /\/(?:collaborators|protection|rulesets|keys|hooks|secrets|memberships|transfer|merge|git\/refs\/)|^\/?repos\/[^/]+\/[^/]+$/.test(
      route,
    )
  )
    scene.flag('forge.settings', `Changes ${brief(route)} on the forge`);
  else if (route !== 'graphql') scene.effect('changes_remote');
}

const startsDeploy = (scene: Scene, [name = '']: string[]): boolean =>
  scene.production ||
  (/deploy|release|publish|rollback|destroy/i.test(name) && !/test|check|preview|notes/i.test(name));

function forge(scene: Scene): void {
  const options = new Options(scene.args, '-R --repo -t --title -b --body');
  const [noun = '', verb = '', ...names] = options.operands;
  const what = `the ${noun === 'repo' ? 'repository' : brief(noun)} ${some(names, '')}`.trim();
  if (onlyRehearses(scene) || listed('alias extension config cache search', noun)) return;
  if (noun === 'api') forgeApi(scene);
  else if (/^(?:delete|remove|archive|transfer)|-delete$/.test(verb))
    scene.flag(
      'forge.destroy',
      `${verb === 'archive' ? 'Archives' : verb === 'transfer' ? 'Transfers' : 'Deletes'} ${what}`,
    );
  else if (noun === 'auth' && (verb === 'token' || options.has('--show-token')) && !handsOn(scene))
    scene.flag('secrets.print', `Prints the ${scene.program} access token`);
  else if (noun === 'release' && listed('create upload', verb))
    scene.flag('packages.publish', `Publishes ${what}`);
  else if (listed('gist snippet', noun) && verb === 'create') {
    for (const name of names) judgeRead(scene, scene.path(name));
    scene.flag('network.upload', `Uploads ${some(names, 'its input')} to a ${noun}`);
  } else if (
    (noun === 'repo' &&
      (verb === 'rename' ||
        (verb === 'edit' && options.has('--visibility --default-branch')) ||
        (verb === 'sync' && options.has('--force')) ||
        names[0] === 'add' ||
        names[0] === 'delete')) ||
    (listed('secret variable ssh-key gpg-key', noun) && listed('set add', verb)) ||
    (noun === 'workflow' && verb === 'disable') ||
    (verb === 'merge' && options.has('--admin'))
  ) {
    scene.flag('forge.settings', `Changes a repository's settings or safeguards with ${spoken(scene)}`);
  } else if (listed('workflow ci pipeline', noun) && verb === 'run' && startsDeploy(scene, names))
    changesRemote(scene);
  else if (verb === 'merge')
    scene.flag('forge.merge', `Merges the pull request ${some(names, 'of this branch')}`);
  else if (listed('create comment edit close review reopen ready run rerun', verb))
    scene.effect('changes_remote');
}

export const FORGE_COMMANDS: Family[] = [['gh glab', forge]];
