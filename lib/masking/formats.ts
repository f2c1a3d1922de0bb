import { endOfRun, PRIVATE_KEY_MASK, type Range } from './ranges';

// Each begins at a word's edge with a fixed prefix and ends in one run, so a scan is linear.
const TOKEN_FORMATS = [
  /sk-(?:ant|proj|or|svcacct|admin|live|test)-[\w-]{8,}/,
  /sk-(?=[\w-]{0,40}[A-Z\d]|[a-z]{20})[\w-]{16,}/,
  /[sr]k_(?:live|test)_\w{8,}/,
  /(?:whsec|gsk|hf|r8|npm|shp(?:at|ca|pa|ss)|lin_api|sbp|ntn|do[opr]_v1|glsa|pscale_(?:tkn|pw))_[A-Za-z\d+=]{24,}\w*/,
  /gh[pousr]_[A-Za-z\d]{16,}/,
  /github_pat_\w{20,}/,
  /gl(?:pat|dt|rt|ptt|cbt)-[\w-]{16,}/,
  /(?:xox[abeoprs]|xapp)-[A-Za-z\d-]{10,}/,
  /(?:AKIA|ASIA|ABIA|ACCA)[A-Z\d]{16}(?![A-Za-z\d])/,
  /AIza[\w-]{30,}/,
  /(?:GOCSPX-|ya29\.|hv[sb]\.|dckr_pat_|pypi-AgE|xai-(?=[A-Za-z\d]{40})|pplx-(?=[A-Za-z\d]{40})|tskey-|sntry[su]_|ops_eyJ)[\w-]{20,}/,
  /SG\.[\w-]{16,64}\.[\w-]{16,}/,
  /dapi[a-f\d]{32}/,
  /AGE-SECRET-KEY-1[A-Z\d]{40,}/,
  /dw[a-z]{0,3}_(?=[\w-]{0,40}[A-Z\d])[\w-]{32,}/,
  /\d{8,10}:AA[\w-]{30,}/,
  /eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/,
];

// A token may follow a written `\n` or a percent escape, whose last character looks like part of a word.
const TOKENS = new RegExp(
  `(?:(?<![\\w-])|(?<=\\\\[nrt]|%[\\dA-F]{2}|(?:^|\\s|:)-))(?:${TOKEN_FORMATS.map((format) => format.source).join('|')})`,
  'g',
);

const WEBHOOKS =
  /(hooks\.slack\.com\/(?:services|workflows|triggers)\/|discord(?:app)?\.com\/api\/webhooks\/\d{1,30}\/|api\.telegram\.org\/bot)[\w:/-]{16,}/g;

const KEY_BEGINS = /-----BEGIN [A-Z\d ]{0,30}PRIVATE KEY(?: BLOCK)?-----/g;
const KEY_ENDS = /[+-]?-----END [A-Z\d ]{0,30}PRIVATE KEY(?: BLOCK)?-----/y;
const KEY_GAP = /(?:\s|\\{1,2}[nr]){1,200}/y;
const KEY_LINE = /[+-]?(?:Proc-Type|DEK-Info): [\w,-]+|-?[A-Za-z\d+/=]+(?:\.{3})?/y;
/** A line between the markers that reads as a program's name or path, rather than as base64. */
const PLAIN_WORD = /^-?[a-z/]{1,40}$/;

function privateKeys(text: string, ranges: Range[]): void {
  for (const begin of text.matchAll(KEY_BEGINS)) {
    const bodyStart = begin.index + begin[0].length;
    let end = bodyStart;
    for (;;) {
      const lineStart = endOfRun(KEY_GAP, text, end);
      const closed = endOfRun(KEY_ENDS, text, lineStart);
      if (closed > lineStart) {
        end = closed;
        break;
      }
      const lineEnd = endOfRun(KEY_LINE, text, lineStart);
      if (lineEnd === lineStart) break;
      const beforeEnd = endOfRun(KEY_GAP, text, lineEnd);
      const isLast = endOfRun(KEY_ENDS, text, beforeEnd) > beforeEnd;
      const line = text.slice(lineStart, lineEnd);
      if (PLAIN_WORD.test(line) || (line.length < 8 && !isLast && !/[=+]/.test(line))) break;
      end = lineEnd;
    }
    if (end > bodyStart) ranges.push({ start: begin.index, end, label: PRIVATE_KEY_MASK });
  }
}

/** `matchAll` copies its pattern on each call, which for a long pattern costs more than searching a short text. */
const matchesOf = (pattern: RegExp, text: string) => (text.search(pattern) < 0 ? [] : text.matchAll(pattern));

/** Secrets that show what they are by their own shape. */
export function findKnownFormats(text: string, ranges: Range[]): void {
  for (const match of matchesOf(TOKENS, text)) {
    if (text[match.index - 1] !== '$')
      ranges.push({ start: match.index, end: match.index + match[0].length });
  }
  if (text.includes('/')) {
    for (const { index, 0: whole, 1: prefix = '' } of matchesOf(WEBHOOKS, text)) {
      ranges.push({ start: index + prefix.length, end: index + whole.length });
    }
  }
  if (text.includes('-----BEGIN')) privateKeys(text, ranges);
}
