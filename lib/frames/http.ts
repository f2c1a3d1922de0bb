// What the server and an app's embedded endpoint both keep of Geometra's HTTP contract.

export const KEY_HEADER = 'x-geometra-api-key';
/** Of one action or approval, as the contract fixes it. */
export const MAX_ACTION_BYTES = 65_536;

export const corsHeaders = (origin: string, keyHeader = KEY_HEADER): Record<string, string> => ({
  'access-control-allow-origin': origin,
  'access-control-allow-methods': 'GET,POST,OPTIONS',
  'access-control-allow-headers': `content-type, authorization, ${keyHeader}`,
});
