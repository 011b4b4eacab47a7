// Where a text came from and where it went, as plain data. It is also what `search --json` prints.
import type { Call } from '../../model/call.ts';
import { type Run, roleOfCall } from '../../model/run.ts';
import { isSplit, type Piece, type RequestBody } from '../../util/bytes.ts';
import { unique } from '../../util/json.ts';
import { memoize } from '../../util/memoize.ts';
import { patternOf, spansIn } from '../../util/search.ts';
import { traceText, type Where } from '../handoffs/index.ts';

export interface FoundPlace {
  call: number;
  roleName: string | null;
  where: Where | 'request-body' | 'response-body';
  excerpt: string;
  /** The later calls that sent it again as history. */
  resentIn: number[];
}

export interface Found {
  first: FoundPlace | null;
  places: FoundPlace[];
  /** Every call that holds it, in order. */
  calls: number[];
}

/** In characters, on each side of the text. */
const CONTEXT = 70;

function excerptAround(text: string, pattern: RegExp): string {
  const [[start, end] = [0, 0]] = spansIn(text, pattern, 1);
  const [from, to] = [Math.max(0, start - CONTEXT), end + CONTEXT];
  const words = text
    .slice(from, to)
    .replace(/\p{Surrogate}/gu, '')
    .replace(/\s+/g, ' ')
    .trim();
  return `${from > 0 ? '…' : ''}${words}${to < text.length ? '…' : ''}`;
}

export function searchRun(run: Run, text: string): Found {
  const pattern = patternOf(text.replace(/\s+/g, ''), '[\\s>]*');
  const placeOf = (call: Call, where: FoundPlace['where'], found: string, resentIn: Call[] = []): FoundPlace => ({
    call: call.index,
    roleName: roleOfCall(run, call)?.name.en ?? null,
    where,
    excerpt: excerptAround(found, pattern),
    resentIn: resentIn.map(({ index }) => index),
  });
  const holds = memoize((piece: Piece) => piece.text.search(pattern) >= 0);
  function inBody(call: Call, where: FoundPlace['where'], body: RequestBody | null): FoundPlace[] {
    const found = (isSplit(body) ? body.pieces : typeof body === 'string' ? [{ text: body }] : []).find(holds);
    return found ? [placeOf(call, where, found.text)] : [];
  }
  const traced = traceText(run, text).map((place) => placeOf(place.call, place.where, place.text, place.resentIn));
  // A tool's description, an error and a call in an unknown API are in no message.
  const places =
    traced.length > 0
      ? traced
      : run.calls.flatMap((call) => [
          ...inBody(call, 'request-body', call.exchange.req),
          ...inBody(call, 'response-body', call.exchange.res),
        ]);
  const calls = unique(places.flatMap(({ call, resentIn }) => [call, ...resentIn])).sort((a, b) => a - b);
  return { first: places[0] ?? null, places, calls };
}
