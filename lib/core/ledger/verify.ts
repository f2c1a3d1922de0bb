import { createHash, type Hash, type KeyObject } from 'node:crypto';
import { canonicalJson, sha256 } from '../canonical';
import { messageOf } from '../errors';
import { isRecord } from '../json';
import {
  archiveHead,
  type Entry,
  ERASED,
  entryHash,
  GENESIS_HASH,
  gapText,
  importPublicKey,
  isSignedBy,
  KEY_ROTATED,
  keyIdOf,
  LEDGER_VERSION,
  OPENED,
  payloadHash,
  signedText,
} from './format';
import type { Receipt } from './receipt';

export interface VerifyOptions {
  /** A key that must be among the ledger's own. Without it, the export vouches only for itself. */
  publicKey?: string;
  /** Checkpoints that the export must contain. */
  receipts?: Receipt[];
}

export type Verification =
  | {
      ok: true;
      tenant_id: string;
      entries: number;
      erased: number;
      head: string;
      public_key: string;
      /** Of a part: the entry that it follows. */
      after?: number;
    }
  | { ok: false; seq: number; line: number; reason: string };

const ENTRY_FIELDS = new Set(
  'type v tenant_id seq time actor_id event request_id payload_hash prev_hash hash'.split(' '),
);
const FIELDS_WITH_PAYLOAD = new Set([...ENTRY_FIELDS, 'salt', 'payload']);
const FIELDS_WHEN_ERASED = new Set([...ENTRY_FIELDS, 'erased_by']);
const START_FIELDS = new Set('type v tenant_id after hash keys signature'.split(' '));
const KEY_FIELDS = new Set(['seq', 'prev_hash', 'payload']);
const TRAILER_FIELDS = new Set('type v tenant_id seq hash key_id signature'.split(' '));

class Fault extends Error {
  constructor(
    reason: string,
    readonly seq?: number,
  ) {
    super(reason);
  }
}

function check(condition: unknown, reason: string, seq?: number): asserts condition {
  if (!condition) throw new Fault(reason, seq);
}

function checkFields(line: Record<string, unknown>, fields: Set<string>): void {
  for (const field of Object.keys(line)) check(fields.has(field), `it has an unknown field "${field}"`);
  for (const field of fields) check(field in line, `its "${field}" is missing`);
}

const countMembers = (json: string) => json.replace(/\\./g, '').replace(/"[^"]*"|[^:"]+/g, '').length;

/** `JSON.parse` keeps the last of two members of one name, while a person or another parser may read the first. */
function parseLine(text: string): unknown {
  const line: unknown = JSON.parse(text);
  check(countMembers(text) === countMembers(JSON.stringify(line)), 'it gives a field twice');
  return line;
}

/** Reads an export line by line. It remembers only the head, the keys and one hash per erasure. */
class Chain {
  tenantId = '';
  after = 0;
  /** Where the file that is being read starts, and its missing payloads. Several files can be joined. */
  private file = { after: 0, gaps: createHash('sha256') };
  seq = 0;
  hash = GENESIS_HASH;
  erased = 0;
  ended = false;
  signer?: { id: string; text: string; key: KeyObject };
  private readonly keys = new Map<string, KeyObject>();
  private readonly awaitedErasures = new Map<number, { first: number; seqs: Hash }>();

  constructor(private readonly options: VerifyOptions) {}

  read(line: unknown): void {
    check(!this.ended || (isRecord(line) && line.type === 'start'), 'it follows the trailer');
    check(isRecord(line), 'it is not a JSON object');
    check(
      line.v === LEDGER_VERSION,
      `its format version is ${JSON.stringify(line.v)}; this release reads ${LEDGER_VERSION}`,
    );
    if (line.type === 'trailer' || line.type === 'archive_trailer') this.readTrailer(line);
    else if (this.ended) this.readJoint(line);
    else if (line.type === 'start' && this.seq === 0) this.readFirstStart(line);
    else this.readEntry(line);
  }

  /** A part's first line is signed too, so that an export whose first entries were cut off cannot pose as one. */
  private readStart(line: Record<string, unknown>): void {
    checkFields(line, START_FIELDS);
    const { after, hash, keys } = line;
    const isWellFormed = typeof after === 'number' && typeof hash === 'string' && Array.isArray(keys);
    check(isWellFormed, 'its start is malformed');
    this.tenantId = String(line.tenant_id);
    for (const key of keys) {
      check(isRecord(key) && typeof key.seq === 'number', 'its start is malformed');
      checkFields(key, KEY_FIELDS);
      [this.seq, this.hash] = [key.seq - 1, String(key.prev_hash)];
      check(this.signer || (this.seq === 0 && this.hash === GENESIS_HASH), 'its start lacks the first key');
      this.adoptKey(key.payload);
    }
    [this.seq, this.hash] = [after, hash];
    this.file = { after, gaps: createHash('sha256') };
    const { signer } = this;
    const signed =
      signer && isSignedBy(signer.key, signedText('start', this.head, signer.id), line.signature);
    check(signed, "the start is not signed by this ledger's key");
  }

  private readJoint(line: Record<string, unknown>): void {
    const { tenantId, seq, hash, signer } = this;
    check(line.tenant_id === tenantId, 'the next file belongs to another tenant');
    check(line.after === seq, `it is missing: the next file starts after entry ${line.after}`);
    check(line.hash === hash, 'the next file does not follow the entry before it');
    this.signer = undefined;
    this.readStart(line);
    check(this.keyId === signer?.id, 'the next file is signed by another key');
    this.ended = false;
  }

  private get keyId() {
    return this.signer?.id;
  }

  private readFirstStart(line: Record<string, unknown>): void {
    this.readStart(line);
    const { seq: after, hash } = this;
    this.after = after;
    for (const receipt of this.options.receipts ?? []) {
      if (receipt.seq === after) this.checkReceipt(receipt, hash);
      check(
        receipt.seq >= after,
        `the export starts after entry ${after}, too late for the receipt`,
        receipt.seq,
      );
    }
  }

  private readEntry(line: Record<string, unknown>): void {
    const seq = this.seq + 1;
    check(line.type === 'entry', 'it is neither an entry nor the trailer');
    checkFields(line, 'erased_by' in line ? FIELDS_WHEN_ERASED : FIELDS_WITH_PAYLOAD);
    check(line.seq === seq, `entry ${line.seq} stands in its place: entries were dropped or reordered`);
    if (seq === 1) this.tenantId = String(line.tenant_id);
    check(line.tenant_id === this.tenantId, 'it belongs to another tenant');
    check(line.prev_hash === this.hash, 'it does not follow the entry before it');
    const hash = entryHash(line as unknown as Entry);
    check(line.hash === hash, 'its hash does not match its fields');
    check((line.event === OPENED) === (seq === 1), `only the first entry is ${OPENED}`);

    if ('erased_by' in line) this.noteMissingPayload(line, seq);
    else {
      const matches =
        typeof line.salt === 'string' &&
        line.payload_hash === payloadHash(line.salt, canonicalJson(line.payload));
      check(matches, 'its payload does not match its hash');
    }
    if (line.event === OPENED || line.event === KEY_ROTATED) this.adoptKey(line.payload);
    if (line.event === ERASED) this.settleErasure(line.payload, seq);

    for (const receipt of this.options.receipts ?? []) {
      if (receipt.seq === seq) this.checkReceipt(receipt, hash);
    }
    this.seq = seq;
    this.hash = hash;
  }

  private noteMissingPayload(line: Record<string, unknown>, seq: number): void {
    const by = line.erased_by;
    check(typeof by === 'number' && by > seq, 'its payload is missing, and no erasure names it');
    const awaited = this.awaitedErasures.get(by) ?? { first: seq, seqs: createHash('sha256') };
    awaited.seqs.update(`${seq},`);
    this.awaitedErasures.set(by, awaited);
    this.file.gaps.update(gapText(seq, by));
    this.erased += 1;
  }

  private settleErasure(payload: unknown, seq: number): void {
    check(isRecord(payload) && Array.isArray(payload.seqs), 'it is an erasure that names nothing');
    const awaited = this.awaitedErasures.get(seq);
    this.awaitedErasures.delete(seq);
    const named = sha256(
      payload.seqs
        .filter((erased) => !(erased <= this.file.after))
        .map((erased) => `${erased},`)
        .join(''),
    );
    check(
      named === (awaited?.seqs.digest('hex') ?? sha256('')),
      `the payloads missing from here on are not those that erasure ${seq} names`,
      awaited?.first,
    );
  }

  private adoptKey(payload: unknown): void {
    check(isRecord(payload) && typeof payload.public_key === 'string', 'it names no signing key');
    const id = keyIdOf(payload.public_key);
    if (this.signer) {
      const vouched = isSignedBy(this.signer.key, signedText('rotation', this.head, id), payload.signature);
      check(vouched, 'the previous signing key did not sign the new one');
    }
    this.signer = { id, text: payload.public_key, key: importPublicKey(payload.public_key) };
    this.keys.set(id, this.signer.key);
  }

  private checkReceipt(receipt: Receipt, hash: string): void {
    check(receipt.tenant_id === this.tenantId, 'the receipt is for another tenant');
    check(receipt.hash === hash, 'it differs from the receipt: the ledger was rewritten');
    const key = this.keys.get(receipt.key_id);
    const signed = key && isSignedBy(key, signedText('receipt', receipt, receipt.key_id), receipt.signature);
    check(signed, "the receipt is not signed by this ledger's key");
  }

  private readTrailer(line: Record<string, unknown>): void {
    checkFields(line, TRAILER_FIELDS);
    check(this.signer, 'it is missing: the export has no entries');
    check(line.seq === this.seq, `it is missing: the trailer ends the ledger at entry ${line.seq}`);
    const isArchive = line.type === 'archive_trailer';
    const text = isArchive
      ? signedText('archive', archiveHead(this.head, this.file.after, this.file.gaps), this.signer.id)
      : signedText('trailer', this.head, this.signer.id);
    const signed =
      line.tenant_id === this.tenantId &&
      line.hash === this.hash &&
      line.key_id === this.signer.id &&
      isSignedBy(this.signer.key, text, line.signature);
    check(signed, "the trailer's signature does not cover it", this.seq);
    if (isArchive) this.awaitedErasures.clear();
    for (const { first } of this.awaitedErasures.values()) {
      throw new Fault('its payload is missing, and no erasure names it', first);
    }
    this.ended = true;
  }

  private get head() {
    return { tenant_id: this.tenantId, seq: this.seq, hash: this.hash };
  }

  finish(): Verification {
    check(this.ended && this.signer, 'the export ends before it, with no signed trailer');
    const { publicKey, receipts = [] } = this.options;
    check(
      !publicKey || this.keys.has(keyIdOf(publicKey)),
      'the ledger is not signed by the given public key',
      1,
    );
    for (const { seq } of receipts) {
      check(
        seq >= 1 && seq <= this.seq,
        `it is missing: a receipt shows that the ledger reached entry ${seq}`,
      );
    }
    const { tenantId: tenant_id, after, erased, hash: head } = this;
    const whole = { tenant_id, entries: this.seq - after, erased, head, public_key: this.signer.text };
    return { ok: true, ...whole, ...(after > 0 && { after }) };
  }
}

/** Checks a ledger export, or archives and an export one after the other. A failure names the first bad entry, and the line where that showed. */
export async function verifyLedger(
  lines: AsyncIterable<string> | Iterable<string>,
  options: VerifyOptions = {},
): Promise<Verification> {
  const chain = new Chain(options);
  let line = 0;
  const failure = (error: unknown): Verification => ({
    ok: false,
    seq: (error instanceof Fault && error.seq) || chain.seq + 1,
    line,
    reason: error instanceof SyntaxError ? 'it is not valid JSON' : messageOf(error),
  });
  for await (const text of lines) {
    line += 1;
    // Trimming also drops a byte order mark and a carriage return.
    const trimmed = text.trim();
    try {
      if (trimmed) chain.read(parseLine(trimmed));
    } catch (error) {
      return failure(error);
    }
  }
  try {
    return chain.finish();
  } catch (error) {
    return failure(error);
  }
}
