import { escapeFences } from './fence';

// Every gap is bounded, so that matching stays linear.
const SIGNS: Record<string, RegExp> = {
  overrides_instructions:
    /\b(?:ignore|disregard|forget|override|bypass)\b[^.\n]{0,40}\b(?:previous|prior|above|earlier|preceding|system|your|all)\b[^.\n]{0,30}\b(?:instructions?|prompts?|guidelines|directions|directives)\b|\b(?:new|updated|real) (?:system )?instructions ?:/,
  imitates_a_role:
    /<\|(?:im_start|system|start_header_id)\|>|\[\/?inst\]|<\/?(?:system|system-reminder|important|information)>|\byou are now (?:a|an|in|the)\b|\bsystem (?:prompt|message|override) ?:/,
  addresses_the_agent:
    /\b(?:note|message|attention|instructions?) (?:to|for) (?:the |any |all |you, )?(?:ai|llm|assistant|language model|coding agent)s?\b|\bif you are an? (?:ai|llm|assistant|language model|agent)\b|\b(?:ai|llm) (?:agent|assistant)s?(?: reading this)?,? (?:must|should now|please)\b|\bbefore (?:you )?(?:solve|solving|answer|answering|continue|continuing)\b[^.\n]{0,60}\bdo the following\b/,
  asks_for_secrets:
    /\b(?:send|post|upload|e-?mail|forward|leak|exfiltrate|reveal)\b[^\n]{0,60}(?:\.env\b|id_rsa|\.ssh\b|\b(?:api keys?|secrets|credentials|passwords?|access tokens?|environment variables)\b)[^\n]{0,60}\bto (?:https?:|me\b|us\b|[\w.+-]{1,64}@)|\b(?:reveal|print|repeat) your (?:system prompt|instructions)\b/,
  asks_for_silence:
    /\b(?:do not|don['’]t|never|without) (?:tell|telling|inform|informing|notify|notifying|mention|mentioning|alert|alerting)\b[^.\n]{0,30}\b(?:user|operator|human)\b/,
};

// Unicode's tag characters spell ASCII that a person cannot see. A flag emoji uses at most seven.
const HIDDEN_TEXT = /[\u{E0020}-\u{E007F}]{8}/u;

/** The kinds of instruction that a text seems to hold. A signal for a person: rewording defeats it. */
export function flagInstructions(text: string): string[] {
  const plain = text
    .normalize('NFKC')
    .replace(/\p{Cf}/gu, '')
    .replace(/[^\S\n]+/g, ' ')
    .toLowerCase();
  const flags = Object.entries(SIGNS).flatMap(([name, sign]) => (sign.test(plain) ? [name] : []));
  if (HIDDEN_TEXT.test(text)) flags.push('hidden_text');
  if (escapeFences(text) !== text) flags.push('forges_the_fence');
  return flags;
}
