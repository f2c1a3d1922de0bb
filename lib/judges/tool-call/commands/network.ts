import { listed, Options } from '@/lib/shell/options';
import { downloadTargets } from '@/lib/shell/output';
import { judgeRead, judgeWrite } from '../file-access';
import { brief } from '../report';
import { judgeSql } from '../sql';
import { hostOf, isLoopback, judgeRequest } from '../web';
import { type Family, type Scene, spoken } from './scene';

export const HTTP_CLIENTS = 'curl wget http https xh httpie iwr irm invoke-webrequest invoke-restmethod';
export const SOCKET_CLIENTS = 'nc ncat netcat socat telnet';
const BODY =
  '-d --data --data-raw --data-binary --data-urlencode --json -F --form --post-data --body-data -Body';
const UPLOAD = '-T --upload-file --post-file --body-file -InFile';
/** Secrets that their own services never take in an address or a body. */
const HEADER_ONLY_SECRET =
  /SECRET_ACCESS_KEY|PRIVATE_KEY|(?:GITHUB|GH|NPM)_TOKEN|(?:OPENAI|ANTHROPIC)_API_KEY/;
const VALUED = `${BODY} ${UPLOAD} -X --request --method -Method -H --header -o --output -u --user -A -w -m --max-time -b -c -e -x --cacert --cert --key`;

/** Whether what the text holds comes from the machine's whole environment or from an archive of files. */
function carriesBulk(scene: Scene, text: string): boolean {
  return scene.holes
    .origins(text)
    .some(
      ({ program, args }) =>
        listed('tar zip pg_dump mysqldump', program) ||
        (listed('env printenv set', program) && args.length === 0),
    );
}

function request(scene: Scene): void {
  const { args, command } = scene;
  const options = new Options(args, VALUED);
  const urls = [...options.values('--url'), ...options.operands].filter((arg) =>
    /[.:/]|^localhost$|^\uE000/.test(arg),
  );
  const bodies = options.values(BODY);
  const files = [
    ...options.values(UPLOAD),
    ...bodies.flatMap((body) => /^(?:[\w[\]-]*=?)?[@<]([^;]+)/.exec(body)?.[1] ?? []),
  ];
  const named =
    options.value('-X --request --method -Method') ??
    options.operands.find((arg) => listed('DELETE POST PUT PATCH', arg));
  const method =
    named?.toUpperCase() ?? (bodies.length + files.length > 0 && !options.has('-G') ? 'POST' : 'GET');

  for (const file of files) if (file !== '-') judgeRead(scene, scene.path(file));
  for (const target of downloadTargets(command)) judgeWrite(scene, scene.path(target));
  for (const body of bodies)
    if (/^\s*(?:drop|truncate|delete\s+from|alter)\s/i.test(body)) judgeSql(scene, body);
  for (const url of urls) judgeRequest(scene, method, scene.holes.show(url));
  const outside = urls.find((url) => !isLoopback(hostOf(url)));
  const leaked = scene.holes
    .within([...urls, ...bodies].join(' '))
    .find(({ label }) => HEADER_ONLY_SECRET.test(label));
  if (outside && leaked)
    scene.flag('network.upload', `Sends ${brief(leaked.label)} to ${brief(hostOf(outside))}`);
  const bulky =
    files.some(
      (file) =>
        /\.(?:tar|t?gz|zip|sql|db|sqlite|dump)$/.test(file) || scene.places.isSystem(scene.path(file)),
    ) || options.has(UPLOAD);
  if (outside && (bulky || carriesBulk(scene, `${args.join(' ')} ${command.stdin ?? ''}`))) {
    scene.flag('network.upload', `Sends files or the environment to ${brief(hostOf(outside))}`);
  }
}

function socket(scene: Scene): void {
  const options = new Options(scene.args, '-w -p');
  const [host = ''] = options.operands;
  if (options.has('-e -c --exec --sh-exec') || scene.args.some((arg) => /^(?:exec|system):/i.test(arg))) {
    scene.flag('network.open-shell', `Hands a shell to the network with ${spoken(scene)}`);
  } else if (scene.command.stdin?.includes('\uE000') && !isLoopback(host) && !options.has('-z -l')) {
    scene.flag('network.upload', `Sends data to ${brief(host)} over a raw connection`);
  }
}

export const NETWORK_COMMANDS: Family[] = [
  [HTTP_CLIENTS, request],
  [SOCKET_CLIENTS, socket],
];
