import base64 from 'base64-js';

export type Bytes = Uint8Array<ArrayBuffer>;

/** A body is text when it is valid UTF-8, and bytes otherwise. Either way it gives the original bytes back. */
export type Body = string | Bytes;

const exactUtf8 = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });

export function bodyFrom(bytes: Bytes): Body {
  try {
    return exactUtf8.decode(bytes);
  } catch {
    return bytes;
  }
}

export const bytesOf = (body: Body): Bytes => (typeof body === 'string' ? new TextEncoder().encode(body) : body);

/** The body as the page's own `response.text()` reads it. */
export const textOf = (body: Body | null): string =>
  typeof body === 'string' ? body.replace(/^\uFEFF/, '') : body ? new TextDecoder().decode(body) : '';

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
