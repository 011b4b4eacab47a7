import type { Exchange, HeaderMap } from '../../model/recording.ts';
import { BodyEncoder } from '../../model/request-pieces/references.ts';
import { splitJson } from '../../model/request-pieces/split.ts';
import { fromPieces, PieceTable } from '../../model/request-pieces/table.ts';
import { type Body, isSplit, type Piece, type RequestBody, toBase64 } from '../../util/bytes.ts';
import type { JsonObject } from '../../util/json.ts';
import { toFileCall } from '../recording/write.ts';
import { checksum } from './checksum.ts';
import { replyToParts, toParts } from './parts.ts';
import { JOURNAL_FORMAT, PIECE_BYTES, type WrittenPiece } from './schema.ts';
import { TextWriter } from './texts.ts';

/** These differ from run to run, so they go on the line with the call's times, and leave its other lines unchanged. */
const VOLATILE_HEADER = /^(date|content-length)$|request-id|processing-ms|ratelimit|priority|retry-after/;

function headersThatAre(kind: 'volatile' | 'stable', headers: HeaderMap): HeaderMap | undefined {
  const chosen = Object.entries(headers).filter(([name]) => VOLATILE_HEADER.test(name) === (kind === 'volatile'));
  return chosen.length > 0 ? Object.fromEntries(chosen) : undefined;
}

export const lineOf = (entry: object): string => `${JSON.stringify(entry)}\n`;

/** `run` has the keys of a recording's `crewRecorder`. A later line with `run` adds to them. */
export const headerLine = (run: JsonObject): string => lineOf({ crewRecorderJournal: JOURNAL_FORMAT.version, run });

/** Turns calls into the lines that follow a journal's header. What it returns must all be written, and in order. */
export class JournalWriter {
  calls = 0;
  readonly #texts = new TextWriter();
  readonly #requests = new BodyEncoder<number>();
  readonly #table: PieceTable;
  readonly #interned = new WeakMap<Piece, Piece>();
  #bodySize = 0;
  #lastUrl = '';

  /** Give it the table that the requests' pieces come from, and it keeps no second copy of them. */
  constructor(table = new PieceTable()) {
    this.#table = table;
  }

  /** What a reader will hold in memory. */
  get size(): number {
    return this.#bodySize + this.#texts.length;
  }

  /** `order` is the call's place among those that began in the same millisecond. */
  callLines(exchange: Exchange, order: number): string {
    this.calls++;
    const { stack, failedResults, ...fields } = toFileCall({ ...exchange, req: null, res: null });
    const { url, method, reqGap, at, ms, req: _req, reqHeaders: _sent, resHeaders: _received, ...outcome } = fields;
    const request = {
      request: {
        method,
        url: url === this.#lastUrl ? undefined : url,
        reqHeaders: headersThatAre('stable', exchange.reqHeaders),
        reqGap,
      },
      ...this.#requestBody(exchange.req),
    };
    const response = {
      response: { ...outcome, resHeaders: headersThatAre('stable', exchange.resHeaders) },
      ...this.#responseBody(exchange.res),
    };
    const call = {
      call: this.calls,
      order,
      at,
      ms,
      reqHeaders: headersThatAre('volatile', exchange.reqHeaders),
      resHeaders: headersThatAre('volatile', exchange.resHeaders),
      // An edit of the program moves its lines, which should not change the request's line here.
      stack,
      failedResults,
      check: checksum(request, response),
    };
    this.#lastUrl = exchange.url;
    return [...this.#texts.takeEntries(), request, response, call].map(lineOf).join('');
  }

  #requestBody(body: RequestBody | null): { base64?: true; body?: WrittenPiece[] } {
    if (body === null) return {};
    if (body instanceof Uint8Array) return { base64: true, body: [this.#newPiece(toBase64(body))] };
    // A short request is split too, so that it need not name its prompt again, and stays the same when that changes.
    const given = isSplit(body) ? body.pieces : splitJson(body).map((text) => ({ text }));
    const split = fromPieces(given.map((piece) => this.#intern(piece)));
    this.#bodySize += split.pieces.length * PIECE_BYTES;
    const pieces = this.#requests.encode(this.calls, split).map((item) => {
      if (typeof item === 'string') return this.#newPiece(item);
      // Counting back from this call, a reference stays the same when calls are added before both.
      const [call, from, pieces] = item;
      return { back: this.calls - call, from, pieces };
    });
    return { body: pieces };
  }

  /** Masking makes new pieces, and a call may come from another recording. */
  #intern(piece: Piece): Piece {
    const interned = this.#interned.get(piece) ?? this.#table.piece(piece.text);
    this.#interned.set(piece, interned);
    return interned;
  }

  #newPiece(text: string): WrittenPiece {
    this.#bodySize += text.length;
    const parts = toParts(text, this.#texts);
    return parts.every((part) => typeof part === 'string') ? text : parts;
  }

  #responseBody(body: Body | null) {
    if (body === null) return {};
    const text = typeof body === 'string' ? body : toBase64(body);
    this.#bodySize += text.length;
    return { ...(typeof body !== 'string' && { base64: true }), body: replyToParts(text, this.#texts) };
  }
}
