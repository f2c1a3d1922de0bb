import { isRecord } from '@/lib/core/json';
import { type Receipt, receiptSchema } from '@/lib/core/ledger/receipt';
import { verifyLedger } from '@/lib/core/ledger/verify';
import { parseCommand } from '../args';
import { UsageError } from '../errors';
import { readInput } from '../files';
import { linesOf } from '../lines';
import { counted } from '../plural';
import { paint, print, printJson, warn } from '../terminal';

const PUBLIC_KEY = /^[\w-]{43}$/;

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** The value itself, or the field of that name in a saved reply of the server. */
const unwrapped = (value: unknown, field: string) =>
  isRecord(value) && field in value ? value[field] : value;

async function publicKeyFrom(given: string): Promise<string> {
  const text = PUBLIC_KEY.test(given) ? given : await readInput(given).catch(() => '');
  const key = unwrapped(parsed(text), 'public_key') ?? text.trim();
  if (typeof key === 'string' && PUBLIC_KEY.test(key)) return key;
  throw new UsageError('--public-key must be the `public_key` of GET /v1/ledger, or a file that holds it.');
}

async function receiptFrom(given: string): Promise<Receipt> {
  const text = given.trimStart().startsWith('{') ? given : await readInput(given);
  const receipt = receiptSchema.safeParse(unwrapped(parsed(text), 'receipt'));
  if (receipt.success) return receipt.data;
  throw new UsageError(
    '--receipt must be a receipt as JSON, a reply that has one, or a file that holds either.',
  );
}

async function* linesOfAll(files: string[]): AsyncGenerator<string> {
  for (const file of files) yield* linesOf(file);
}

export async function run(args: string[]): Promise<number> {
  const flags = {
    'public-key': { type: 'string' },
    receipt: { type: 'string', multiple: true },
    json: { type: 'boolean' },
  } as const;
  // One key in 64 starts with a dash, which would read as a flag.
  const at = args.indexOf('--public-key');
  const joined = at === -1 ? args : args.toSpliced(at, 2, `--public-key=${args[at + 1] ?? ''}`);
  const { values, positionals } = parseCommand(joined, flags, ['FILE...']);
  const publicKey =
    values['public-key'] === undefined ? undefined : await publicKeyFrom(values['public-key']);
  const receipts = await Promise.all((values.receipt ?? []).map(receiptFrom));

  const result = await verifyLedger(linesOfAll(positionals), { publicKey, receipts });
  if (values.json) printJson(result);
  else if (!result.ok)
    warn(paint('red', `Not verified: entry ${result.seq} (line ${result.line})`), `: ${result.reason}.`);
  else {
    const erased = result.erased > 0 ? `, ${counted(result.erased, 'payload')} erased` : '';
    const part = result.after ? ` after entry ${result.after}` : '';
    print(paint('green', `Verified: ${counted(result.entries, 'entry', 'entries')}${part}${erased}.`));
    print(
      `  Tenant      ${result.tenant_id}\n  Head        ${result.head}\n  Public key  ${result.public_key}`,
    );
    if (receipts.length > 0) print(`It agrees with ${counted(receipts.length, 'receipt')}.`);
    else if (!publicKey)
      print('The export vouches only for itself: add --public-key or --receipt to tie it to your server.');
  }
  return result.ok ? 0 : 1;
}
