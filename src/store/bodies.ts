// An agent repeats its history in every request, so a long request is stored as a list of pieces. Each piece is stored
// once for each run, under the hash of its text, and is removed when none of the run's requests needs it.

import { fromPieces, PieceTable } from '../model/request-pieces/table.ts';
import { isSplit, type Piece, type RequestBody } from '../util/bytes.ts';
import { digest } from '../util/digest.ts';
import { memoize, memoizeByItems } from '../util/memoize.ts';
import type { Transaction } from './database.ts';
import { type BodyRow, bodyKey, keyRangeOfRun, type PieceList } from './rows.ts';

/** The lists themselves would grow quadratically, so every run of this many keys is stored once, as a group. */
const GROUP_SIZE = 32;

const keyOfPiece = (content: string | string[]): string => `#${digest([typeof content, String(content)], 20)}`;

export const isPiece = ({ key }: BodyRow): boolean => /^#\w+$/.test(key);
export const isList = (body: BodyRow['body'] | undefined): body is PieceList =>
  typeof body === 'object' && 'pieceKeys' in body;

/** A piece, or a group of pieces, to be stored. If a group is in the store, so are all its members. */
interface Entry {
  key: string;
  body: string | PieceList;
  members: Entry[];
}

const entryOf = memoize(({ text }: Piece): Entry => ({ key: keyOfPiece(text), body: text, members: [] }));

const groupOf = memoizeByItems((members: Entry[]): Entry => {
  const keys = members.map(({ key }) => key);
  return { key: keyOfPiece(keys), body: { pieceKeys: keys }, members };
});

function grouped(entries: Entry[]): Entry[] {
  if (entries.length < GROUP_SIZE) return entries;
  const groups: Entry[] = [];
  for (let end = GROUP_SIZE; end <= entries.length; end += GROUP_SIZE)
    groups.push(groupOf(entries.slice(end - GROUP_SIZE, end)));
  return [...grouped(groups), ...entries.slice(groups.length * GROUP_SIZE)];
}

/** Stores requests within one transaction. */
export class RequestWriter {
  readonly #transaction: Transaction;
  readonly #table = new PieceTable();
  readonly #seen = new Set<string>();

  constructor(transaction: Transaction) {
    this.#transaction = transaction;
  }

  /** Where this replaces a request, call `dropUnusedPieces` once all are written. */
  async put(runId: string, callKey: string, request: RequestBody): Promise<void> {
    const [bodies, key] = [this.#transaction.objectStore('bodies'), bodyKey(callKey, 'req')];
    const body = this.#table.share(request);
    if (!isSplit(body)) return void (await bodies.put({ runId, key, body }));
    const entries = grouped(body.pieces.map(entryOf));
    const keys = entries.map((entry) => entry.key);
    await Promise.all([bodies.put({ runId, key, body: { pieceKeys: keys } }), this.#addMissing(runId, entries)]);
  }

  #addMissing(runId: string, entries: Entry[]): Promise<unknown> {
    const bodies = this.#transaction.objectStore('bodies');
    const add = async ({ key, body, members }: Entry) => {
      if (!(await bodies.getKey([runId, key])))
        await Promise.all([bodies.put({ runId, key, body }), this.#addMissing(runId, members)]);
    };
    const isNew = ({ key }: Entry) => !this.#seen.has(runId + key) && this.#seen.add(runId + key);
    return Promise.all(entries.filter(isNew).map(add));
  }
}

/**
 * Returns a function that reads a call's request from its run's body rows. The requests that it returns share their
 * pieces.
 */
export function requestReader(rows: BodyRow[]): (callKey: string) => RequestBody | null {
  const bodies = new Map(rows.map(({ key, body }) => [key, body]));
  const table = new PieceTable();
  const known = new Map<string, Piece[]>();
  function piecesAt(key: string): Piece[] {
    const body = bodies.get(key);
    const pieces = known.get(key) ?? (typeof body === 'string' ? [table.piece(body)] : piecesIn(body));
    known.set(key, pieces);
    return pieces;
  }
  function piecesIn(list: BodyRow['body'] | undefined): Piece[] {
    if (!isList(list)) throw new Error('A piece of a stored request is missing.');
    return list.pieceKeys.flatMap(piecesAt);
  }
  return (callKey) => {
    const body = bodies.get(bodyKey(callKey, 'req')) ?? null;
    // Up to database version 3 every request was stored whole.
    return body !== null && isList(body) ? fromPieces(piecesIn(body)) : table.share(body);
  };
}

/** Those of `pieces` that `owners` list, directly or through a group. */
function piecesNeededBy(owners: BodyRow[], pieces: BodyRow[]): Set<BodyRow> {
  const byKey = new Map(pieces.map((piece) => [piece.key, piece]));
  const reached = new Set(owners);
  for (const { body } of reached)
    for (const key of isList(body) ? body.pieceKeys : []) {
      const piece = byKey.get(key);
      if (piece) reached.add(piece);
    }
  return new Set(pieces.filter((piece) => reached.has(piece)));
}

async function deleteUnneeded(transaction: Transaction, owners: BodyRow[], pieces: BodyRow[]): Promise<void> {
  const needed = piecesNeededBy(owners, pieces);
  const unneeded = pieces.filter((piece) => !needed.has(piece));
  await Promise.all(unneeded.map(({ runId, key }) => transaction.objectStore('bodies').delete([runId, key])));
}

export async function dropUnusedPieces(transaction: Transaction, runId: string): Promise<void> {
  const rows = await transaction.objectStore('bodies').getAll(keyRangeOfRun(runId));
  await deleteUnneeded(
    transaction,
    rows.filter((row) => !isPiece(row)),
    rows.filter(isPiece),
  );
}

/** Moves the bodies of these calls and the pictures of these actions. A piece that both runs need is then in both. */
export async function moveBodies(transaction: Transaction, owners: Set<string>, from: string, to: string) {
  const bodies = transaction.objectStore('bodies');
  const rows = await bodies.getAll(keyRangeOfRun(from));
  const isMoving = ({ key }: BodyRow) => owners.has(key.slice(0, key.lastIndexOf('/')));
  const [pieces, others] = [rows.filter(isPiece), rows.filter((row) => !isPiece(row))];
  const moving = others.filter(isMoving);
  await Promise.all([
    ...[...moving, ...piecesNeededBy(moving, pieces)].map((row) => bodies.put({ ...row, runId: to })),
    ...moving.map(({ key }) => bodies.delete([from, key])),
    deleteUnneeded(
      transaction,
      others.filter((row) => !isMoving(row)),
      pieces,
    ),
  ]);
}
