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

const LEADS: Lead[] = [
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
    accepts: (word, value) => {
      const colon = word.indexOf(':');
      return colon >= 0 && !/\s/.test(word.slice(0, colon)) && { ...value, start: value.start + colon + 1 };
    },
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

const URL_PASSWORD = /(:\/\/[^\s/:@'"`;|<>]{0,200}:)([^\s/'"`;|<>]{1,500})@/g;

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
  const reader = new ValueReader(text);
  for (const { index, 1: lead = '', 2: password = '' } of text.matchAll(URL_PASSWORD)) {
    const start = index + lead.length;
    const quote = reader.quoteAt(start);
    // Outside quotes, what follows `&` is another command.
    const length = quote === '' ? password.search(/&|$/) : password.length;
    if (!isReference(password))
      hideValue(text, { start, end: start + length, literal: quote === "'" }, ranges);
  }
}
