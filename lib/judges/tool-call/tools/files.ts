import { listed } from '@/lib/shell/options';
import { judgeChange, judgeDelete, judgeRead } from '../file-access';
import { isFingerprint } from '../fingerprint';
import { type Field, fieldsOf } from '../input';
import type { Inspection } from '../inspection';
import { matchesOnlyPlainSettings } from '../plain-settings';

import { brief, type Site } from '../report';
import type { Deed } from './names';
import { edit, siteAt, whole } from './site';

const BEFORE = /^(?:old_?(?:string|str|text)|before|search)$/i;
const AFTER = /^(?:new_?(?:string|str|text)|after|replace)$/i;
/** What an edit would have to name to take the hooks out, narrow them, or steer them elsewhere. */
const TOUCHES_HOOKS =
  /hook|doorward|matcher|ToolUse|(?:Before|After)(?:Tool|Agent)|timeout|async|"(?:command|type|env|if|Stop|(?:en|dis)abled)"|\b(?:PATH|HOME|NODE_OPTIONS|XDG_\w+)\b|\\u/i;

const depth = (text: string): number => text.split(/[[{]/).length - text.split(/[\]}]/).length;

/** Whether an edit of a client's settings keeps clear of its hooks. */
function sparesHooks({ call }: Inspection): boolean {
  const fields = fieldsOf(call.input);
  const [before = [], after = []] = [BEFORE, AFTER].map((key) =>
    fields.filter((field) => key.test(field.key)).map(({ text }) => text),
  );
  if (before.length === 0 || before.length !== after.length) return false;
  // The record holds only a hash of the text. What the text showed, the verdict already carries.
  if ([...before, ...after].every(isFingerprint)) return true;
  return (
    depth(before.join('')) === depth(after.join('')) &&
    !before.includes('') &&
    !TOUCHES_HOOKS.test([...before, ...after].join('\n'))
  );
}

/** The site, with one rule in the place of another. */
const judgedAs = (
  site: Site,
  rule: Parameters<Site['flag']>[0],
  ...instead: Parameters<Site['flag']>
): Site => ({
  ...site,
  flag: (id, sentence) => (id === rule ? site.flag(...instead) : site.flag(id, sentence)),
});

function siteFor(inspection: Inspection, field: Field, path: string): Site {
  const { places, call } = inspection;
  const site = siteAt(inspection, whole(field));
  const name = brief(places.display(path));
  if (
    /\/(?:settings[\w.-]*\.json|config\.toml)$/.test(path) &&
    places.isHookFile(path) &&
    !/managed|gemini-?cli/i.test(path) &&
    sparesHooks(inspection)
  )
    return judgedAs(
      site,
      'integrity.hooks',
      'integrity.client-settings',
      `Changes the agent's own settings in ${name}`,
    );
  const { pattern, ...options } = call.input;
  const showsMore = ['-A', '-B', '-C', 'context', 'multiline'].some((key) => options[key]);
  if (
    call.tool === 'Grep' &&
    typeof pattern === 'string' &&
    places.secretKind(path) === 'env' &&
    !showsMore &&
    matchesOnlyPlainSettings(pattern, options['-i'] === true)
  )
    return {
      ...judgedAs(
        site,
        'secrets.read',
        'secrets.plain-setting',
        `Reads settings in ${name}, and none of its secrets`,
      ),
      effect: (type, at) => type !== 'reads_secret' && site.effect(type, at),
    };
  return site;
}

/** Judges what a tool does to the paths on this machine that it is given. */
export function judgeFiles(inspection: Inspection, paths: Field[], deed: Deed, words: string[]): void {
  const { places, call } = inspection;
  const has = (list: string) => words.some((word) => listed(list, word));
  for (const field of paths) {
    const path = places.resolve(field.text.replace(/^file:\/\//, ''));
    const site = siteFor(inspection, field, path);
    const isSource = /^(?:source|src|old)/i.test(field.key);
    if (deed === 'delete')
      judgeDelete(site, path, call.input.recursive === true || has('directory folder dir'));
    else if (deed !== 'write' || (isSource && has('copy'))) {
      if (!has('glob ls list tree info stat') || places.isGuarded(path))
        judgeRead(site, path, has('grep search'));
    } else if (!(isSource && judgeChange(site, path, 'Moves', true)))
      edit(site, path, has('write create save put') && !has('directory'));
  }
}
