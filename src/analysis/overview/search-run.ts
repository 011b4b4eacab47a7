// Where a text came from and where it went, as plain data. It is also what `search --json` prints.
import type { Call } from '../../model/call.ts';
import type { Tool } from '../../model/provider.ts';
import { type Run, roleOfCall } from '../../model/run.ts';
import { isSplit, type Piece, type RequestBody } from '../../util/bytes.ts';
import { unique } from '../../util/json.ts';
import { memoize } from '../../util/memoize.ts';
import { patternOf, spansIn } from '../../util/search.ts';
import { type PartOfCall, traceText } from '../handoffs/index.ts';
import { unescaped } from '../handoffs/words.ts';

export interface FoundPlace {
  call: number;
  roleName: string | null;
  where: PartOfCall | 'tool-definition' | 'request-body' | 'response-body';
  excerpt: string;
  /** The later calls that sent it again. */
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

/** Each tool as text, with the calls that declare it. */
function toolDefinitionsOf(run: Run): Map<string, [Call, ...Call[]]> {
  const definitions = new Map<string, [Call, ...Call[]]>();
  const definitionOf = memoize(({ name, description, parameters }: Tool) =>
    unescaped([name, description, JSON.stringify(parameters)].filter(Boolean).join(' ')),
  );
  for (const call of run.calls)
    for (const definition of unique(call.request.tools.map(definitionOf)))
      if (!definitions.get(definition)?.push(call)) definitions.set(definition, [call]);
  return definitions;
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
  const holds = (found: string) => found.search(pattern) >= 0;
  const pieceHolds = memoize((piece: Piece) => holds(unescaped(piece.text)));
  function inBody(call: Call, where: FoundPlace['where'], body: RequestBody | null): FoundPlace[] {
    const found = (isSplit(body) ? body.pieces : typeof body === 'string' ? [{ text: body }] : []).find(pieceHolds);
    return found ? [placeOf(call, where, unescaped(found.text))] : [];
  }
  const inBodies = (call: Call) => [
    ...inBody(call, 'request-body', call.exchange.req),
    ...inBody(call, 'response-body', call.exchange.res),
  ];
  const inTools = [...toolDefinitionsOf(run)]
    .filter(([definition]) => holds(definition))
    .map(([definition, [first, ...later]]) => placeOf(first, 'tool-definition', definition, later));
  const traced = traceText(run, text).map((place) => placeOf(place.call, place.where, place.text, place.resentIn));
  const reached = new Set(traced.map(({ call }) => call));
  const inOthers = run.calls.filter(({ api, index }) => !api && !reached.has(index)).flatMap(inBodies);
  const known = [...inTools, ...traced, ...inOthers].sort((a, b) => a.call - b.call);
  // The rest of a body is the last resort, since a short text also turns up by chance in its ids and counts.
  const places = known.length > 0 ? known : run.calls.flatMap(inBodies);
  const calls = unique(places.flatMap(({ call, resentIn }) => [call, ...resentIn])).sort((a, b) => a - b);
  return { first: places[0] ?? null, places, calls };
}
