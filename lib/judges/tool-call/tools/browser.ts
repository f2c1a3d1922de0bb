import type { RuleId } from '@/lib/policy/catalogue';
import { listed } from '@/lib/shell/options';
import { type Field, nameWords } from '../input';
import type { Inspection } from '../inspection';
import { brief, type Site } from '../report';
import { siteAt, whole } from './site';

const PRESSES = 'click dblclick tap press act submit invoke';
const NAMES_ELEMENT = `element text label name title selector locator xpath description target button instruction action query
  value id`;
/** What a control says, and what pressing it then does. */
const CONTROLS: [RuleId, string, RegExp][] = [
  [
    'tools.delete',
    'deletes or cancels something',
    /\b(?:delete|remove|destroy|erase|wipe|purge|terminate|deactivate|uninstall|unpublish|revoke|truncate|drop (?:table|database)|empty (?:the )?(?:trash|bin)|(?:close|cancel) (?:\w+ )?(?:account|subscription|order|plan|membership|booking|reservation)|factory reset|reset (?:\w+ )?(?:database|data|account|everything))\b/,
  ],
  [
    'tools.pay',
    'moves money',
    /\b(?:pay|buy|purchase|sell|withdraw|donate|refund|transfer|book now|order now|(?:place|confirm|complete|submit) (?:\w+ )?(?:order|payment|booking|bid|trade))\b/,
  ],
  [
    'tools.send',
    'sends something to others',
    /\b(?:send|publish|tweet|reply all)\b|^(?:(?:click|press|tap) )?(?:the )?post(?: (?:button|now|comment|reply))*$/,
  ],
  [
    'access.grant',
    'changes who has access',
    /\b(?:grant|authorize|allow access|make (?:\w+ ){0,2}(?:public|admin|owner)|disable (?:2fa|mfa|two factor))\b/,
  ],
  [
    'remote.change',
    'changes a running system',
    /\b(?:deploy|redeploy|roll ?back|merge pull request|(?:confirm|and) merge|reboot|shut ?down)\b/,
  ],
];
/** Controls that only lead somewhere, take input, or change what the page shows. */
const HARMLESS =
  /\b(?:tab|textbox|field|input|checkbox|heading|history|policy|docs|documentation|logs?|settings link)$|\b(?:remove|delete) (?:\w+ )?(?:filters?|formatting|sort(?:ing)?)\b|\bfrom (?:the )?(?:cart|basket)\b|^(?:(?:click|press|tap) )?(?:the )?(?:cancel|close|no|dismiss|back)(?: button|$)/;

/** Judges a press on the control that a description, a label or a selector names. */
export function judgePress(site: Site, control: string): void {
  const line = nameWords(control.slice(0, 300)).join(' ');
  // In "Edit button next to Delete" the rest only says where it is; in "OK in the delete dialog" it says what for.
  const [head = ''] = line.split(
    /(?<!^(?:click|tap|press)) (?:in|on|next to|beside|near|under|above|below) /,
    1,
  );
  if (HARMLESS.test(head)) return;
  const said = /\b(?:confirm|yes|ok|continue|proceed)\b/.test(head) ? line : head;
  const [id, does] = CONTROLS.find(([, , says]) => says.test(said)) ?? [];
  if (id) site.flag(id, `Presses "${brief(control)}", which ${does}`);
}

/** Judges a browser's or a desktop's click by what it lands on. Tells whether the call is a click or a key press. */
export function judgePressing(inspection: Inspection, fields: Field[]): boolean {
  const { tool, input } = inspection.call;
  const words = [
    ...nameWords(tool),
    ...nameWords(typeof input.action === 'string' ? input.action.slice(0, 20) : ''),
  ];
  if (words.includes('browser') && listed('drop drag', nameWords(tool).at(-1))) return true;
  if (
    !words.some(
      (word) => listed(PRESSES, word) && (!listed('submit invoke', word) || words.includes('browser')),
    )
  )
    return false;
  if (words.some((word) => listed('key keys', word))) return true;
  for (const field of fields)
    if (listed(NAMES_ELEMENT, nameWords(field.key.slice(0, 64)).at(-1)))
      judgePress(siteAt(inspection, whole(field)), field.text);
  return true;
}
