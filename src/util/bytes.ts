import base64 from 'base64-js';

export type Bytes = Uint8Array<ArrayBuffer>;

/** A body is text when it is valid UTF-8, and bytes otherwise. Either way it gives the original bytes back. */
export type Body = string | Bytes;

/** Part of a request, as it was written. Equal pieces of a recording are one object, so a `WeakMap` can cache work on it. */
export interface Piece {
  readonly text: string;
}

/** Plain data: a spread or a structured clone keeps it whole, and keeps its pieces shared. */
export interface SplitBody {
  readonly pieces: readonly Piece[];
  /** The length of the whole text. */
  readonly length: number;
}

export type RequestBody = Body | SplitBody;

export const isSplit = (body: RequestBody | null): body is SplitBody =>
  typeof body === 'object' && body !== null && 'pieces' in body;

/** The body as it was sent. The pieces are joined on every call, so do not keep the result for long. */
export function wholeBody(body: RequestBody): Body;
export function wholeBody(body: RequestBody | null): Body | null;
export function wholeBody(body: RequestBody | null): Body | null {
  return isSplit(body) ? body.pieces.map(({ text }) => text).join('') : body;
}

const exactUtf8 = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });

export function bodyFrom(bytes: Bytes): Body {
  try {
    return exactUtf8.decode(bytes);
  } catch {
    return bytes;
  }
}

export function bytesOf(body: RequestBody): Bytes {
  const whole = wholeBody(body);
  return typeof whole === 'string' ? new TextEncoder().encode(whole) : whole;
}

/** The body as the page's own `response.text()` reads it. */
export function textOf(body: RequestBody | null): string {
  const whole = wholeBody(body);
  return typeof whole === 'string' ? whole.replace(/^\uFEFF/, '') : whole ? new TextDecoder().decode(whole) : '';
}

/** One character for each byte. */
export const asLatin1 = (bytes: Bytes): string => new TextDecoder('utf-16le').decode(new Uint16Array(bytes));

export const toBase64 = (bytes: Uint8Array): string => base64.fromByteArray(bytes);

/** The bytes, or null where the text is not base64. */
export function fromBase64(text: string): Bytes | null {
  const compact = text.replace(/[\r\n]/g, '');
  if (compact.length % 4 !== 0 || /[^A-Za-z0-9+/=]|=[^=]|===/.test(compact)) return null;
  return base64.toByteArray(compact) as Bytes;
}

const PICTURE_SIGNATURES: [RegExp, string][] = [
  [/^\x89PNG/, 'image/png'],
  [/^\xff\xd8\xff/, 'image/jpeg'],
  [/^RIFF.{4}WEBP/s, 'image/webp'],
  [/^GIF8/, 'image/gif'],
  [/^.{4}ftypavi/s, 'image/avif'],
];

export function pictureType(bytes: Bytes): string | null {
  const head = String.fromCharCode(...bytes.subarray(0, 12));
  return PICTURE_SIGNATURES.find(([signature]) => signature.test(head))?.[1] ?? null;
}

export const sameBytes = (a: Bytes, b: Bytes): boolean =>
  a.length === b.length && a.every((byte, at) => byte === b[at]);
