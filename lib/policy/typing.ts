// Patterns that were damaged in typing or saving. They are well-formed, and would match nothing.
import type { PolicyIssue } from './issues';
import type { Rule } from './rules/schema';

const FAULTS: [RegExp, string][] = [
  [/\uFFFD/, 'holds a character that could not be read. Save the file as UTF-8'],
  [
    /^[“”„‘’‚«»]|[“”„«»]$|[\s[=][“„‘‚«][^“”‘’»]*[“”‘’»]/,
    'is in curly quotes, which count as part of it. Use straight ones',
  ],
  [/[\u00A0\u202F\u200B\uFEFF]/, 'holds a no-break or invisible space. Type it again'],
  [/(?![\n\r\t])\p{Cc}/u, 'holds a control character, as a backslash between double quotes gives'],
];
const PATH_FAULTS: [RegExp, string][] = [
  ...FAULTS,
  [
    /[\n\r\t\u2028\u2029]/,
    'holds a line break or tab, as a backslash between double quotes gives. Separate folders with /',
  ],
];

function faultsIn<T extends object>(holder: T, keys: (keyof T & string)[]): PolicyIssue[] {
  return keys.flatMap((key) => {
    const value: unknown = holder[key];
    return [value].flat().flatMap((text, index): PolicyIssue[] => {
      if (typeof text !== 'string') return [];
      const fault = (key.includes('path') ? PATH_FAULTS : FAULTS).find(([sign]) => sign.test(text));
      const path = Array.isArray(value) ? [key, index] : [key];
      return fault ? [{ path, message: `${JSON.stringify(text.slice(0, 80))} ${fault[1]}` }] : [];
    });
  });
}

export const typingFaultsOfRule = (rule: Rule): PolicyIssue[] =>
  faultsIn(rule, ['agent', 'tool', 'server', 'command', 'except', 'path', 'when', 'if']);

const LISTS = [
  'protected_paths',
  'protected_branches',
  'production_branches',
  'known_commands',
  'enforce_categories',
] as const;

export const typingFaultsOfSettings = (settings: Partial<Record<(typeof LISTS)[number], string[]>>) =>
  faultsIn(settings, [...LISTS]);

interface RouteNames {
  agent?: unknown;
  rule?: unknown;
  category?: unknown;
  server?: unknown;
}

export const typingFaultsOfRoute = (route: RouteNames) =>
  faultsIn(route, ['agent', 'rule', 'category', 'server']);
