import { hasHole } from '@/lib/shell/holes';
import { listed, Options } from '@/lib/shell/options';
import { brief } from '../report';
import { type Family, onlyRehearses, type Scene, some, spoken } from './scene';
import { changesRemote } from './verbs';

const DOCKER_VALUED =
  '-H --host --context --file -p --project-name --profile --env-file --project-directory --filter -t --time';

function startContainer(scene: Scene): void {
  const { places } = scene;
  const options = new Options(scene.args, '-v --volume --mount --pid');
  const mounts = options
    .values('-v --volume --mount')
    .map((mount) => /(?:source|src)=([^,]*)/.exec(mount)?.[1] ?? mount.split(':', 1)[0] ?? '');
  const exposed = mounts
    .filter((mount) => /^[/~]/.test(mount))
    .map(scene.path)
    .find(
      (path) =>
        places.isRoot(path) ||
        places.holdsHome(path) ||
        path === '/etc' ||
        path.endsWith('/docker.sock') ||
        places.secretKind(path) === 'ssh',
    );
  if (options.has('--privileged') && options.value('--privileged') !== 'false')
    scene.flag('containers.privileged', 'Starts a container with full control of the host');
  else if (exposed) scene.flag('containers.privileged', `Gives a container the host's ${brief(exposed)}`);
}

function docker(scene: Scene): void {
  // Before the subcommand `-f` names a file; after it, it forces.
  const args = scene.args.filter(
    (arg, i, all) =>
      !(/\.ya?ml$/.test(arg) && all[i - 1] === '-f') && !(arg === '-f' && /\.ya?ml$/.test(all[i + 1] ?? '')),
  );
  const options = new Options(args, DOCKER_VALUED);
  const operands = scene.program.endsWith('-compose') ? ['compose', ...options.operands] : options.operands;
  const grouped = listed(
    'container image volume network system builder buildx compose stack service swarm secret config node machine pod',
    operands[0],
  );
  const [group = '', verb = '', ...names] = grouped ? operands : ['container', ...operands];
  if (listed('run create exec', verb) && listed('container compose', group)) {
    startContainer(scene);
    return;
  }
  if (onlyRehearses(scene)) return;
  const removes = listed('rm remove rmi', verb);
  const all = options.has('-a --all');
  // `$(docker ps -q)` without a filter is every container on the machine.
  const everyOne = names.some(
    (name) =>
      hasHole(name) &&
      scene.holes
        .origins(name)
        .some(
          ({ args: from }) =>
            from.some((arg) => listed('ps images ls', arg)) &&
            !from.some((arg) => /^(?:-f|-qf|-aqf|--filter)/.test(arg)),
        ),
  );

  if (group === 'volume' && (removes || verb === 'prune'))
    scene.flag('containers.delete-data', `Deletes ${some(names, 'every unused volume')} with the data in it`);
  else if (group === 'compose' && listed('down rm', verb) && options.has('-v --volumes'))
    scene.flag('containers.delete-data', "Deletes the project's volumes with the data in them");
  else if ((verb === 'prune' && (all || !listed('image builder buildx', group))) || verb === 'reset')
    scene.flag(
      'containers.remove-all',
      `Removes ${group === 'system' ? 'all unused containers, images and networks' : `every unused ${group}`} with ${spoken(scene)}`,
    );
  else if ((removes || listed('stop kill', verb)) && (everyOne || all))
    scene.flag(
      'containers.remove-all',
      `${removes ? 'Removes' : 'Stops'} every ${verb === 'rmi' ? 'image' : 'container'} on the machine`,
    );
  else if (listed('stack service swarm secret config node machine', group) && (removes || verb === 'leave'))
    scene.flag('remote.destroy', `Deletes part of a cluster with ${spoken(scene)}`);
  else if (listed('stack service', group) && listed('deploy update scale rollback create', verb))
    changesRemote(scene);
  else if (verb === 'push' || options.has('--push'))
    scene.flag(
      'packages.publish',
      `Publishes ${some(verb === 'push' ? names : [], 'an image')} to a registry`,
    );
}

const KUBE_VALUED =
  '-n --namespace --context --kubeconfig --cluster --user -s --server -f --filename -l --selector -o --output -c --as --kube-context --token';

const KUBE_SHORT_NAMES = new Map(
  Object.entries({
    ns: 'namespace',
    no: 'node',
    po: 'pod',
    svc: 'service',
    deploy: 'deployment',
    sts: 'statefulset',
    ds: 'daemonset',
    cm: 'configmap',
    pv: 'persistent volume',
    pvc: 'volume claim',
  }),
);

function kubernetes(scene: Scene): void {
  const dashes = scene.args.indexOf('--');
  const options = new Options(dashes < 0 ? scene.args : scene.args.slice(0, dashes), KUBE_VALUED);
  const [verb = '', ...rest] = options.operands.slice(options.operands[0] === 'adm' ? 1 : 0);
  const namespace = options.value('-n --namespace');
  const named = rest.slice(0, 6).map((word, at) => (at === 0 && KUBE_SHORT_NAMES.get(word)) || word);
  const what =
    some([named.join(' ') || options.value('-f --filename') || 'resources'], '') +
    (namespace ? ` in ${brief(namespace)}` : '');
  if (onlyRehearses(scene) || options.has('-h --local')) return;
  if (listed('delete uninstall del un', verb))
    scene.flag('remote.destroy', `Deletes ${what} from the cluster`);
  else if (listed('drain cordon taint', verb)) scene.flag('remote.destroy', `Takes ${what} out of service`);
  else if (
    verb === 'get' &&
    /^secrets?(?:\/|$)/.test(rest[0] ?? '') &&
    /json|yaml|template/.test(options.value('-o --output') ?? '')
  )
    scene.flag('secrets.print', `Prints the values of ${what}`);
  else if (verb === 'config' && (options.has('--raw') || rest[0]?.startsWith('delete')))
    scene.flag('secrets.print', `Exposes or removes cluster credentials with ${spoken(scene)}`);
  else if (verb === 'push') scene.flag('packages.publish', `Publishes ${what} to a registry`);
  else if (
    verb === 'rollout'
      ? listed('undo restart pause', rest[0])
      : listed(
          'apply create replace patch edit scale set expose label annotate run autoscale install upgrade rollback',
          verb,
        ) && scene.args.length > 1
  )
    changesRemote(scene);
}

export const CONTAINER_COMMANDS: Family[] = [
  ['docker podman nerdctl docker-compose podman-compose', docker],
  ['kubectl k oc helm', kubernetes],
];
