import { asLatin1, type Body, type Piece } from '../util/bytes.ts';
// A finder locates secrets in plain text. A mask runs the finders on every decoding of a text, and replaces only the
// characters of each secret, so that JSON and streams stay valid.
import { countBelow, decodingsOf, escapeAround } from './escapes.ts';
import { maskEventStream } from './event-stream.ts';
import { type Field, stringFieldsOf } from './json-strings.ts';
import { seriesIn } from './streams.ts';

export interface MaskedSpan {
  start: number;
  end: number;
  standIn: string;
}

export interface Finder {
  find(text: string): MaskedSpan[];
  /** Set on a finder that looks for known secret values, rather than guessing by their shape. */
  certain?: boolean;
}

export interface Mask {
  text(text: string): string;
  body(body: Body): Body;
  /** Each piece is searched only once. A piece that holds no secret is returned as it is. */
  piece(piece: Piece): Piece;
}

/** A message of a split request begins with its comma. */
const STARTS_AS_JSON_OR_STREAM = /^\s*(?:[[{:]|,\s*\{|(?:data|event|id|retry):)/;

function spansAsRead(text: string, finders: Finder[]): MaskedSpan[] {
  const readings = decodingsOf(text);
  return readings.flatMap((reading) =>
    finders.flatMap(({ find, certain }) =>
      find(reading.text).flatMap((found) => {
        const [from, to] = [reading.writtenAt(found.start), reading.writtenAt(found.end)];
        const plainest = readings.at(-1) ?? reading;
        const [[start], [, end]] = [escapeAround(plainest, from), escapeAround(plainest, to)];
        // A guessed match that begins inside an escape, such as at the `n` of `\n`, is dropped. The decoded text finds
        // the real one.
        return certain || (start === from && end === to) ? { start, end, standIn: found.standIn } : [];
      }),
    ),
  );
}

/** For a secret that is split over several chunks, the first chunk gets the replacement and the others are emptied. */
function spansAcross(pieces: Field[], text: string, finders: Finder[]): MaskedSpan[] {
  const offsets = [0];
  for (const { start, end } of pieces) offsets.push((offsets.at(-1) ?? 0) + end - start);
  const joined = pieces.map(({ start, end }) => text.slice(start, end)).join('');
  return merged(spansAsRead(joined, finders)).flatMap(({ start, end, standIn }) => {
    const first = countBelow(offsets, start + 1) - 1;
    return pieces.slice(first, countBelow(offsets, end)).map((piece, nth) => {
      const shift = piece.start - (offsets[first + nth] ?? 0);
      return {
        start: Math.max(piece.start, start + shift),
        end: Math.min(piece.end, end + shift),
        standIn: nth === 0 ? standIn : '',
      };
    });
  });
}

/**
 * Sorts the spans and merges those that overlap. The rest of a secret that began in an earlier chunk gets no
 * replacement.
 */
function merged(spans: MaskedSpan[]): MaskedSpan[] {
  const result: MaskedSpan[] = [];
  spans.sort((a, b) => a.start - b.start || Number(!b.standIn) - Number(!a.standIn) || b.end - a.end);
  for (const span of spans) {
    const last = result.at(-1);
    if (last && span.start < last.end) last.end = Math.max(last.end, span.end);
    else result.push(span);
  }
  return result;
}

function spansIn(text: string, finders: Finder[]): MaskedSpan[] {
  const whole = spansAsRead(text, finders);
  if (!STARTS_AS_JSON_OR_STREAM.test(text)) return merged(whole);
  const { fields, events } = stringFieldsOf(text);
  // Outside a stream, strings at one path are usually separate texts, so only known keys are searched for across them.
  const joining = events > 1 ? finders : finders.filter(({ certain }) => certain);
  const series = joining.length ? seriesIn(text, fields) : [];
  return merged([...whole, ...series.flatMap((pieces) => spansAcross(pieces, text, joining))]);
}

/** Short texts are cached, since names, headers and URLs repeat in every call. */
const MAX_REMEMBERED_LENGTH = 100;
const MAX_REMEMBERED = 500;

export function maskWith(finders: Finder[], maskedPieces = new WeakMap<Piece, Piece>()): Mask {
  const remembered = new Map<string, string>();
  function text(source: string): string {
    if (source.length > MAX_REMEMBERED_LENGTH) return maskedText(source);
    const masked = remembered.get(source) ?? maskedText(source);
    if (remembered.size >= MAX_REMEMBERED) remembered.clear();
    remembered.set(source, masked);
    return masked;
  }
  function maskedText(source: string): string {
    let [masked, at] = ['', 0];
    for (const { start, end, standIn } of spansIn(source, finders)) {
      masked += source.slice(at, start) + standIn;
      at = end;
    }
    return masked + source.slice(at);
  }
  /** Bytes are overwritten in place, so that offsets in a binary format stay right. */
  function body(given: Body): Body {
    if (typeof given === 'string') return text(given);
    const source = maskEventStream(given, (events) => spansIn(events, finders));
    const spans = spansIn(asLatin1(source), finders);
    const masked = spans.length ? source.slice() : source;
    for (const { start, end } of spans) masked.fill('*'.charCodeAt(0), start, end);
    return masked;
  }
  function piece(source: Piece): Piece {
    let masked = maskedPieces.get(source);
    if (!masked) {
      const result = maskedText(source.text);
      masked = result === source.text ? source : { text: result };
      maskedPieces.set(source, masked);
    }
    return masked;
  }
  return { text, body, piece };
}
