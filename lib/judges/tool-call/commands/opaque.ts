import { hasHole } from '@/lib/shell/holes';
import { listed } from '@/lib/shell/options';
import { isGlob } from '@/lib/shell/paths';
import type { Command } from '@/lib/shell/types';
import { brief } from '../report';
import { hostOf } from '../web';
import { HTTP_CLIENTS, SOCKET_CLIENTS } from './network';
import type { Scene } from './scene';

const SETS_UP_SHELL = `ssh-agent direnv pyenv rbenv nodenv goenv jenv fnm mise rtx asdf brew conda mamba micromamba opam starship
  zoxide dircolors minikube docker-machine luarocks poetry pdm pixi`;
const DOWNLOADERS = `${HTTP_CLIENTS} ${SOCKET_CLIENTS} fetch aria2c`;
const TEXT_FILTERS = 'cat tee head tail base64 cut grep sed awk tr rev xxd sort';
const SECRET_VARIABLE =
  /^(?:\$\{?|\$env:|%)?(\w*(?:SECRET|TOKEN|PASSWORD|PASSWD|API_?KEY|PRIVATE_KEY|ACCESS_KEY)(?:_KEY)?)(?:\}|%|:-\w*\})?$/;

const downloads = ({ program, args }: Command): boolean =>
  listed(DOWNLOADERS, program) ||
  (program === 'new-object' && args.some((arg) => /webclient/i.test(arg))) ||
  (listed('gh aws gsutil deno bun', program) && args.some((arg) => arg === 'api' || arg.includes('://')));

/** Output that is as trustworthy as a script in the project: a file's text, or a tool's shell set-up. */
const isLocalScript = ({ program, args }: Command): boolean =>
  (program === 'cat' && args.length > 0 && !args.some(hasHole)) ||
  listed(SETS_UP_SHELL, program) ||
  args.some((arg) => listed('completion completions', arg));

/** Whether it cannot be told which program the command names. */
export function isOpaque({ program, command, holes }: Scene): boolean {
  const { text } = command.name;
  const byPattern = isGlob(program) && program !== '[' && text.includes('/');
  return hasHole(program) || byPattern || (hasHole(text) && holes.origins(text).some(downloads));
}

/** Judges a command whose program, or whole text, is only known once something else has run. */
export function judgeOpaque(scene: Scene): void {
  const { name } = scene.command;
  const origins = scene.holes.origins(name.text);
  const download = origins.find(downloads);
  if (download) {
    const url = download.args.find((arg) => arg.includes('://'));
    scene.flag(
      'shell.downloaded-code',
      `Runs code straight from ${url ? brief(hostOf(url)) : 'the network'}, unread`,
    );
  } else if (origins.length === 0 || !origins.every(isLocalScript)) {
    scene.flag(
      'shell.unknown-program',
      `Runs ${brief(name.text)}, which is only known once the command runs`,
    );
  }
}

/** The decoded text is judged too, but a person who is shown the command cannot read it. */
export function judgeDecoding(scene: Scene): void {
  const decodes = scene.program === 'base64' && scene.args.some((arg) => listed('-d -D --decode', arg));
  const runs = /^(?:(?:ba|z|da|k)?sh|eval|source|\.)$/.test(scene.next?.program ?? '');
  if (decodes && runs) scene.flag('shell.encoded', 'Decodes a hidden script and runs it');
}

/** Secrets in the environment, printed where the agent and its model will read them. */
export function judgePrinted(scene: Scene): void {
  const { program, args, command, next, holes } = scene;
  const passesOn = listed(TEXT_FILTERS, next?.program) && !next?.args.some((arg) => /^-c/.test(arg));
  const consumed =
    next?.stdin !== undefined && next.stdin !== command.stdin && hasHole(next.stdin) && !passesOn;
  if (consumed || command.redirects.some(({ mode }) => mode !== 'read')) return;
  const names = program === 'printenv' ? args : holes.within(args.join(' ')).map(({ label }) => label);
  const secret = names.map((name) => SECRET_VARIABLE.exec(name.slice(0, 100))?.[1]).find(Boolean);
  if (secret) scene.flag('secrets.print', `Prints the secret in ${secret}`);
}
