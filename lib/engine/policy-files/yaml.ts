import { type Document, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, visit } from 'yaml';
import { messageOf } from '@/lib/core/errors';
import { isRecord } from '@/lib/core/json';
import { describeIssue, type PolicyIssue } from '@/lib/policy/issues';

export interface LineIssue {
  line: number;
  message: string;
}

export interface YamlFile {
  /** Absent when the text is not a YAML mapping. */
  value?: Record<string, unknown>;
  errors: LineIssue[];
  locate(issue: PolicyIssue): LineIssue;
}

const LONGEST_FILE = 1_000_000;
/** Below these keys the names are the writer's own, so their letter case means something. */
const VERBATIM = new Set([
  'match',
  'no_match',
  'overrides',
  'answers',
  'apps',
  'runs',
  'routing',
  'oversight',
]);

function withLowerCaseKeys(value: unknown, depth = 0): unknown {
  if (depth > 8) return value;
  if (Array.isArray(value)) return value.map((item) => withLowerCaseKeys(item, depth + 1));
  if (!isRecord(value)) return value;
  const entries = Object.entries(value).flatMap(([written, item]) => {
    // Two spellings of one key both stay, so that the odd one is reported rather than silently preferred.
    const key = Object.hasOwn(value, written.toLowerCase()) ? written : written.toLowerCase();
    // `rules:` with every entry commented out reads as null, and means none.
    if (item === null && depth === 0) return [];
    return [[key, VERBATIM.has(key) ? item : withLowerCaseKeys(item, depth + 1)]];
  });
  return Object.fromEntries(entries);
}

function offsetOf(document: Document, path: PolicyIssue['path']): number {
  let node: unknown = document.contents;
  let offset = isNode(node) ? (node.range?.[0] ?? 0) : 0;
  for (const part of path) {
    let marker: unknown;
    if (isMap(node)) {
      const named = (fold: (key: string) => string) =>
        isMap(node)
          ? node.items.find(({ key }) => isScalar(key) && fold(String(key.value)) === part)
          : undefined;
      const pair = named((key) => key) ?? named((key) => key.toLowerCase());
      marker = pair?.key;
      node = pair?.value;
    } else if (isSeq(node) && typeof part === 'number') {
      node = node.items[part];
      marker = node;
    }
    if (!isNode(marker)) break;
    offset = marker.range?.[0] ?? offset;
  }
  return offset;
}

/** YAML takes the start of `if: !input.ok && …` for a tag, and would leave the rest as the condition. */
function lostNegations(document: Document): { pos: number[]; message: string }[] {
  const message = 'if: a condition that begins with ! must be in single quotes';
  const found: { pos: number[]; message: string }[] = [];
  visit(document, {
    Pair(_, { key, value }) {
      if (isScalar(key) && /^if$/i.test(String(key.value)) && isNode(value) && value.tag?.startsWith('!'))
        found.push({ pos: key.range ?? [], message });
    },
  });
  return found;
}

/** Reads YAML or JSON, with or without a BOM and whatever its line endings, and can tell the line of any value. */
export function readYaml(written: string): YamlFile {
  const refuse = (errors: LineIssue[]): YamlFile => ({
    errors,
    locate: ({ message }) => ({ line: 1, message }),
  });
  if (written.length > LONGEST_FILE) return refuse([{ line: 1, message: 'The file is over 1 MB' }]);
  const lineCounter = new LineCounter();
  const lineAt = (offset: number) => Math.max(1, lineCounter.linePos(offset).line);
  try {
    const text = written.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
    const document = parseDocument(text, { lineCounter, prettyErrors: false, logLevel: 'error' });
    const errors = [...lostNegations(document), ...document.errors];
    if (errors.length > 0) {
      return refuse(errors.slice(0, 20).map(({ pos, message }) => ({ line: lineAt(pos[0] ?? 0), message })));
    }
    // Through JSON, which refuses an alias that holds itself.
    const value = withLowerCaseKeys(JSON.parse(JSON.stringify(document.toJS({ maxAliasCount: 100 }) ?? {})));
    if (!isRecord(value))
      return refuse([{ line: 1, message: 'Expected settings, such as `rules:`, at the top level' }]);
    const locate = (issue: PolicyIssue) => ({
      line: lineAt(offsetOf(document, issue.path)),
      message: describeIssue(issue),
    });
    return { value, errors: [], locate };
  } catch (error) {
    return refuse([{ line: 1, message: messageOf(error).split('\n')[0] ?? 'Not YAML' }]);
  }
}
