import { isReference, isSecretName, looksRandom } from './names';
import type { Range } from './ranges';
import { hideValue, type Value, ValueReader } from './values';

/** A place where the next value is a secret, if `accepts` agrees or narrows it to the secret part. */
interface Lead {
  /** A cheap test that skips most texts. */
  hint: RegExp;
  pattern: RegExp;
  accepts?(word: string, value: Value, match: RegExpExecArray): Value | false;
}

/** The rest of one command, up to a flag. Bounded, to keep the scan linear. */
const ARGUMENTS = String.raw`\b[^\n;&|]{0,300}?[ \t]`;
const afterProgram = (programs: string, flag: string): Pick<Lead, 'hint' | 'pattern'> => ({
  hint: new RegExp(programs),
  pattern: new RegExp(String.raw`\b(?:${programs})${ARGUMENTS}(?:${flag})`, 'g'),
});

const notAFlag: Lead['accepts'] = (word, value) => (value.quote !== '' || !word.startsWith('-')) && value;

/** `user:password`, narrowed to the password. */
function afterUser(word: string, value: Value): Value | false {
  const colon = word.indexOf(':');
  return colon >= 0 && !/\s/.test(word.slice(0, colon)) && { ...value, start: value.start + colon + 1 };
}

/** A command that takes a secret on its standard input. A bare shell after `sudo -S` could take it as code. */
const READS_SECRET = new RegExp(
  [
    String.raw`--(?:password-stdin|with-token|passphrase-fd[ =]0)\b`,
    String.raw`\bsudo (?:-[a-zA-Z]{1,4} ){0,3}(?:-[a-zA-Z]{0,3}S[a-zA-Z]{0,3}|--stdin) (?!(?:\w{0,4}sh|su|-[si]) ?$)`,
    String.raw`(?:^|\s)(?:(?:ch|smb|ht)?passwd|kinit|cryptsetup)\b`,
    String.raw`\b(?:gh|docker|podman|wrangler|gcloud) secrets? (?:set|put|create)\b`,
  ].join('|'),
);
const asInput = (command: string, word: string, value: Value) =>
  READS_SECRET.test(command) && (/\bchpasswd\b/.test(command) ? afterUser(word, value) : value);
const STDIN_HINT = /stdin|with-token|passphrase-fd|sudo|passwd|kinit|cryptsetup|secrets? /;

const NETRC_GAP = String.raw`(?:\s|\\[nt]){1,20}`;
const NETRC_WORD = String.raw`[^\s\\]{1,200}${NETRC_GAP}`;

const LEADS: Lead[] = [
  {
    hint: STDIN_HINT,
    pattern: /\b(?:echo(?: -[neE]{1,3})?|printf(?: ["']?%s(?:\\n)?["']?)?)[ \t]{1,5}/g,
    accepts: (word, value, { input }) => {
      const next = /^["']?[ \t]*\|\s*([^\n;&|]*)/.exec(input.slice(value.end, value.end + 300));
      return asInput(next?.[1] ?? '', word, value);
    },
  },
  {
    hint: STDIN_HINT,
    pattern: /<<<[ \t]{0,5}/g,
    accepts: (word, value, { input, index }) =>
      asInput(
        input
          .slice(Math.max(0, index - 300), index)
          .split(/[\n;&|]/)
          .at(-1) ?? '',
        word,
        value,
      ),
  },
  {
    ...afterProgram('ssm put-parameter|keyvault secret set', '--value[ =]'),
    accepts: (_word, value, { input, index }) =>
      /^keyvault|SecureString/.test(input.slice(index, value.end + 300)) && value,
  },
  {
    hint: /htpasswd/,
    // After its options come the file, unless it has `-n`, and the user.
    pattern:
      /\bhtpasswd (?=(?:-[^\sb]{1,8} (?:\d{1,2} )?){0,4}-\w{0,6}b)(?:(?=(?:-[^\sn]{1,8} (?:\d{1,2} )?){0,4}-\w{0,6}n)(?:-\w{1,8} (?:\d{1,2} )?){1,5}|(?:-\w{1,8} (?:\d{1,2} )?){1,5}[^\s;&|-][^\s;&|]{0,300} )[^\s;&|-][^\s;&|]{0,100} /g,
  },
  {
    hint: /password/,
    pattern: new RegExp(
      String.raw`(?:\b|(?<=\\n))(?:(?:machine ${NETRC_WORD}|default${NETRC_GAP})login ${NETRC_WORD}|machine (?=[\w-]{1,60}\.)${NETRC_WORD})password `,
      'g',
    ),
  },
  {
    hint: /password/,
    pattern: /^[ \t]{0,20}password /gm,
    accepts: (word, value) => looksRandom(word) && value,
  },
  {
    hint: /--/,
    pattern: /(?<![\w-])--([\w-]{2,60})[ \t]{1,20}/g,
    accepts: (word, value, match) => {
      const name = match[1] ?? '';
      // `--secret` and `--auth` as often name a secret or a method as give one.
      const gives = /pass|token|key/i.test(name) || name.endsWith('-secret') || looksRandom(word);
      return isSecretName(name) && gives && !/^id=|^-/.test(word) && value;
    },
  },
  afterProgram('mysql(?:dump|admin|import|sh)?|mariadb(?:-dump)?|7za?', String.raw`-p(?=\S)`),
  {
    ...afterProgram(
      'sshpass|(?:docker|podman|az|oc|cf|registry) login|mongo(?:sh|dump|restore|export|import)?',
      String.raw`-p[ \t]{0,5}`,
    ),
    accepts: notAFlag,
  },
  { ...afterProgram('redis-cli|valkey-cli', String.raw`-a[ \t]{1,5}`), accepts: notAFlag },
  { ...afterProgram('sqlcmd|bcp|unzip|zip|mosquitto_[ps]ub', String.raw`-P[ \t]{1,5}`), accepts: notAFlag },
  afterProgram('openssl', '-pass(?:in|out|word)? pass:|-k '),
  afterProgram('keytool|jarsigner', '-(?:store|key)pass '),
  afterProgram('gh secret set', '(?:-b|--body)[ =]'),
  afterProgram('secretsmanager', '--secret-string[ =]'),
  {
    ...afterProgram('curl|https?(?= )|xh', '(?:-[a-zA-Z]{0,6}[uU]|-a|--(?:proxy-)?user)[ =]?'),
    accepts: afterUser,
  },
  {
    hint: /set /,
    pattern: /\b(?:config|configure|secrets?) set (?:--?[\w-]{1,20} ){0,3}([\w./:@-]{2,200}) /g,
    accepts: (word, value, match) => isSecretName(match[1] ?? '') && !word.startsWith('-') && value,
  },
  {
    hint: /bearer/i,
    pattern: /\bBearer[ \t]{1,5}/gi,
    accepts: (word, value) => /^\w/.test(word) && (looksRandom(word) || word.length >= 20) && value,
  },
  {
    hint: /password|identified/i,
    pattern: /\b(?:PASSWORD|IDENTIFIED BY)[ \t]{1,5}(?=')/gi,
    accepts: (word, value) => !/^\s/.test(word) && value,
  },
  {
    hint: /pass|key|token|secret/i,
    pattern:
      /\b(?:password|passphrase|passcode|api[ _-]?key|token|secret)(?: for [\w.@-]{1,40})? (?:is|was|to):? /gi,
    accepts: (word, value) =>
      looksRandom(word) && { ...value, end: value.end - (/[.,]$/.test(word) ? 1 : 0) },
  },
];

/** A password may hold a slash, unless what stands before that is a port, a variable or a drive. */
const URL_PASSWORD =
  /(:\/\/[^\s/:@'"`;|<>]{0,200}:)([^\s/'"`;|<>]{1,500}|(?<!\/[A-Za-z]:|\[[\da-f]{0,4}:)(?!\d{1,5}\/|[${])[^\s@'"`;|<>]{1,500})@/g;
/** A token in the user's place. What has a dot could be a host's name, put there to mislead, and stays in view. */
const URL_TOKEN = /(\bhttps?:\/\/)((?=[\w+=-]{0,100}\d|[\w+=-]{20})[\w+=-]{8,500})(?::(?:x-oauth-basic)?)?@/g;

/** Secrets that are known by where they stand: after a flag or a telling phrase, or in a URL. */
export function findArguments(text: string, ranges: Range[]): void {
  for (const { hint, pattern, accepts } of LEADS) {
    if (!hint.test(text)) continue;
    const reader = new ValueReader(text);
    let done = 0;
    for (const match of text.matchAll(pattern)) {
      if (match.index < done) continue;
      const read = reader.read(match.index + match[0].length);
      const value = accepts ? accepts(text.slice(read.start, read.end), read, match) : read;
      if (!value) continue;
      done = value.end;
      if (!isReference(text.slice(value.start, value.end))) hideValue(text, value, ranges);
    }
  }
  if (!text.includes('://')) return;
  for (const pattern of [URL_PASSWORD, URL_TOKEN]) findInUrls(pattern, text, ranges);
}

function findInUrls(pattern: RegExp, text: string, ranges: Range[]): void {
  const reader = new ValueReader(text);
  for (const { index, 1: lead = '', 2: password = '' } of text.matchAll(pattern)) {
    const start = index + lead.length;
    const quote = reader.quoteAt(start);
    // Outside quotes, what follows `&` is another command.
    const length = quote === '' ? password.search(/&|$/) : password.length;
    if (!isReference(password))
      hideValue(text, { start, end: start + length, literal: quote === "'" }, ranges);
  }
}
