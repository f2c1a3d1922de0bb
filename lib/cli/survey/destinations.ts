import { createHash } from 'node:crypto';
import { delimiter, join } from 'node:path';
import { isRecord, valueAt } from '@/lib/core/json';
import { KEY_VALUE_CLIENTS, SQL_CLIENTS, saysTestData } from '@/lib/judges/tool-call/commands/databases';
import type { Act } from '@/lib/judges/tool-call/report';
import { destinationKind } from '@/lib/judges/tool-call/survey/questions';
import { hasHole } from '@/lib/shell/holes';
import { listed, Options } from '@/lib/shell/options';
import type { Command } from '@/lib/shell/types';
import type { Destination } from '@/lib/wire/survey';
import { databaseOf } from './databases';
import { type Machine, textOf } from './machine';
import { hostIn, isLoopback, type Place, placeNamed } from './reach';
import { type Around, Variables } from './variables';

const LOCAL_CLUSTER =
  /^(?:kind-|k3d-|(?:minikube|docker-desktop|docker-for-desktop|rancher-desktop|orbstack|colima|microk8s)$)/;
const PRIVATE_ADDRESS = /^(?:10|192\.168|172\.(?:1[6-9]|2\d|3[01]))\.[\d.]+$/;

type Look = (
  machine: Machine,
  command: Command,
  variables: Variables,
) => Promise<Place | undefined> | Place | undefined;

function textAt(document: unknown, pointer: string): string | undefined {
  const value = valueAt(document, pointer);
  return typeof value === 'string' && value !== '' ? value : undefined;
}

const jsonIn = (path: string): unknown => JSON.parse(textOf(path) ?? '{}');

const cluster: Look = async ({ inspection: { places } }, { args, cwd, env }, variables) => {
  const flags = '--context --kube-context --kubeconfig --cluster -s --server --kube-apiserver';
  const options = new Options(args, flags);
  if ([...options.values(flags), env.get('KUBECONFIG') ?? ''].some(hasHole)) return undefined;
  const files = (
    options.value('--kubeconfig') ??
    variables.get('KUBECONFIG')?.text ??
    '~/.kube/config'
  ).split(delimiter);
  const { parseYaml } = await import('./yaml');
  const documents: unknown[] = files.map((file) => parseYaml(textOf(places.resolve(file, cwd)) ?? ''));
  const entry = (list: string, name: string | undefined) =>
    documents
      .flatMap((document) => valueAt(document, `/${list}`) ?? [])
      .find((each) => isRecord(each) && each.name === name);

  const given = options.value('--context --kube-context') ?? variables.get('HELM_KUBECONTEXT')?.text;
  const name = given ?? documents.map((document) => textAt(document, '/current-context')).find(Boolean);
  if (!name) return undefined;
  const context = entry('contexts', name);
  const clusterName = options.value('--cluster') ?? textAt(context, '/context/cluster');
  const server =
    options.value('-s --server --kube-apiserver') ??
    textAt(entry('clusters', clusterName), '/cluster/server');
  const host = server && hostIn(server);
  const hasLocalName = LOCAL_CLUSTER.test(clusterName ?? name);
  const isLocal = host ? isLoopback(host) || (hasLocalName && PRIVATE_ADDRESS.test(host)) : hasLocalName;
  const source = given ? 'the command' : `the current context in ${files[0]}`;
  return placeNamed(name, source, isLocal, [clusterName, host, textAt(context, '/context/namespace')]);
};

const dockerHost: Look = ({ inspection: { places } }, { args }, variables) => {
  const options = new Options(args, '-H --host -c --context --config -l --log-level', true);
  const folder = variables.get('DOCKER_CONFIG')?.text ?? join(places.home, '.docker');
  const at = (address: string, source: string, alias?: string) => {
    const isSocket = /^(?:unix|npipe):/.test(address);
    return placeNamed(
      isSocket ? 'localhost' : hostIn(address),
      source,
      isSocket || isLoopback(hostIn(address)),
      [alias],
    );
  };
  const [flag, named] = ['-H --host', '-c --context'].map((flags) => options.value(flags));
  const host = flag ? variables.fill(flag) : named ? undefined : variables.get('DOCKER_HOST');
  if (host) return at(host.text, host.source);
  const context =
    named ??
    variables.get('DOCKER_CONTEXT')?.text ??
    textAt(jsonIn(join(folder, 'config.json')), '/currentContext');
  if (!context) return undefined;
  const meta = jsonIn(
    join(folder, 'contexts/meta', createHash('sha256').update(context).digest('hex'), 'meta.json'),
  );
  const address = textAt(meta, '/Endpoints/docker/Host');
  if (address) return at(address, `the Docker context ${context}`, context);
  const place = placeNamed(context, 'the Docker context', true);
  return place.reach === 'production' ? place : undefined;
};

const terraformWorkspace: Look = ({ inspection: { places } }, { args, cwd }, variables) => {
  const folder = places.resolve(args.find((arg) => arg.startsWith('-chdir='))?.slice(7) ?? '.', cwd);
  const chosen = textOf(join(folder, '.terraform/environment'))?.trim();
  const value =
    variables.get('TF_WORKSPACE') ?? (chosen && { text: chosen, source: '.terraform/environment' });
  return value ? placeNamed(value.text, value.source, false) : undefined;
};

const cloudProfile: Look = ({ inspection: { places } }, { program, args }, variables) => {
  const isGoogle = program.startsWith('g');
  const flag = isGoogle ? '--project' : '--profile';
  const given = new Options(args, flag).value(flag);
  const value = given
    ? variables.fill(given)
    : variables.get(isGoogle ? 'CLOUDSDK_CORE_PROJECT' : 'AWS_PROFILE');
  if (value || given || !isGoogle) return value && placeNamed(value.text, value.source, false);
  const folder = join(places.home, '.config/gcloud');
  const active = textOf(join(folder, 'active_config'))?.trim() || 'default';
  const project = /^project\s*=\s*(\S+)/m.exec(
    textOf(join(folder, `configurations/config_${active}`)) ?? '',
  )?.[1];
  return project ? placeNamed(project, "gcloud's settings", false, [active]) : undefined;
};

const LOOKS = { kubernetes: cluster, docker: dockerHost, terraform: terraformWorkspace, cloud: cloudProfile };

/** The settings files that a tool loads by itself, the strongest first. */
function defaultFiles(command: Command, { code = '', inTests }: Around): string[] {
  const { program, args } = command;
  const named = [...code.matchAll(/["'`/](\.env\.[\w.]+)["'`]/g)].map(([, file = '']) => file);
  if (named.length > 0) return [...named, '.env'];
  const schema = new Options(args, '--schema').value('--schema') ?? 'prisma/schema.prisma';
  if ([program, ...args.slice(0, 2)].includes('prisma') || /dotenv|prisma/i.test(code))
    return ['.env', join(schema, '../.env'), join(schema, '../../.env')];
  return [...(inTests || saysTestData(command) ? ['.env.test', '.env.testing'] : []), '.env', '.env.local'];
}

/** Where an act leads, if that can be told. */
export async function destinationOf(
  machine: Machine,
  act: Act,
  around: Around,
): Promise<Omit<Destination, 'act'> | undefined> {
  const kind = destinationKind(act);
  if (!kind || !act.shell) return undefined;
  const { command, holes } = act.shell;
  // A client reads no settings file, but a variable among its words is likely to come from one.
  const isClient =
    listed(`${SQL_CLIENTS} ${KEY_VALUE_CLIENTS}`, command.program) &&
    holes.within(command.args.join(' ')).length === 0;
  const defaults = kind === 'database' && !isClient ? defaultFiles(command, around) : [];
  const variables = new Variables(machine, act.shell, around.loaded.toReversed(), defaults);
  const place =
    kind === 'database'
      ? databaseOf(machine, command, variables, around)
      : await LOOKS[kind](machine, command, variables);
  return place && { kind, ...place };
}
