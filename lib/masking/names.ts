/** Every secret's name holds one of these, which spares most text a closer look. */
export const NAME_HINT = /pass|pw|secret|token|key|auth|credential|cookie|pat|sig/i;

const SECRET_ENDING =
  /(?:password|passwd|passphrase|passcode|secret|token|apikey|authorization|credentials?|(?:^|_)(?:pass|pw|auth|cookie|pat)|[a-z]_pwd|(?:api|access|secret|private|signing|encryption|master|account|auth|license|client|app|service|role|session|subscription|admin|deploy|stripe|openai|anthropic)_?key(?:_base|_data)?)$/;

/** Names that end like a secret's and hold something else: a cursor, a switch, a piece of text. */
const NOT_SECRET =
  /(?:^|_)(?:page|next|continuation|pagination|sync|cancel|cancellation|idempotency|max|min|num|eos|bos|pad|unk|sep|per|id)_?token$|^(?:is|has|use|no|with|require|requires|allow|show|enable|disable|skip|ask|include|persist)_|(?:first|second|last|single|render|proxy|fastcgi|uwsgi|must|should|all)_pass$|^old_pwd$/;

/** Whether a variable, flag, header or field is named like something that holds a secret. */
export function isSecretName(name: string): boolean {
  if (!NAME_HINT.test(name)) return false;
  const words = name
    .slice(-80)
    .replace(/([a-z\d])([A-Z])/g, '$1_$2')
    .toLowerCase()
    .replace(/[^a-z\d]+/g, '_')
    .replace(/^_|_?\d{0,3}_?$/g, '')
    .replace(/_(?:prod|production|dev|staging|live|test|value|b64|base64|old|new|confirm|confirmation)$/, '');
  return SECRET_ENDING.test(words) && !NOT_SECRET.test(words);
}

const NOT_A_VALUE =
  /^(?:true|false|null|nil|none|undefined|yes|no|on|off|required|optional|include|omit|same-origin|inherit|string|str|number|int|bool|boolean|bytes|text|any|unknown|bearer|basic|\*+|\.{3}|-|[01]|<[\w -]*>|\{[\w .]*\}|\{\{[^{}]*\}\}|%\w+%|%s)$/i;
const PATH = /^(?:~|\.{1,2})(?:\/|$)|^\/(?:[a-z\d._*-]{1,24}(?:\/|$)|$|Users\/)/;

/** A keyword, a placeholder or a path: it says where a secret is, and hiding it would only blind the reader. */
export const isReference = (value: string): boolean =>
  value === '' || NOT_A_VALUE.test(value) || PATH.test(value);

/** More than a plain word or a name in source code. */
export const looksRandom = (value: string): boolean =>
  value.length >= 6 &&
  /[\d!@#%^+]/.test(value) &&
  /[A-Za-z]/.test(value) &&
  !/^[a-z_]\w*(?:\.[a-z_]|\[)/.test(value);

/** `.env`, `.env.local`, `prod.env`; not the templates that are meant to be committed. */
export function isDotenvPath(path: string): boolean {
  const name = path.slice(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1).toLowerCase();
  return /^\.env(?:rc$|[._-]|$)|\.env$/.test(name) && !/[._-](?:example|sample|template|dist)$/.test(name);
}
