// What exporters do to a body without saying so.
import { type Body, bodyFrom, bytesOf, pictureType, textOf } from '../../util/bytes.ts';
import { parseJson } from '../../util/json.ts';

export const isJson = (body: Body): boolean => parseJson(textOf(body)) !== undefined;

/** Exporters count sizes in different ways, so JSON that is complete is whole whatever its size says. */
export const isShort = (body: Body, size: number): boolean => bytesOf(body).length < size && !isJson(body);

/** Firefox drops the chunk that crosses its limit of 1 MiB, so what it keeps can be well short of that. */
const LEAST_PADDED_BYTES = 512 * 1024;
/** A whole picture may end in a few NULs of its own. */
const LEAST_PICTURE_PADDING = 1024;

function endsCleanly(text: string): boolean {
  const trimmed = text.trimEnd();
  const lastLine = trimmed.slice(trimmed.lastIndexOf('\n') + 1).replace(/^data: ?/, '');
  return lastLine === '[DONE]' || isJson(lastLine) || isJson(text);
}

/**
 * Firefox pads a body that it cut back to its full size: with NULs, or with what NULs inflate to where it was
 * compressed. This is the body less any NULs, or null where it was not padded.
 */
export function withoutPadding(body: Body): Body | null {
  const bytes = bytesOf(body);
  const end = bytes.findLastIndex((byte) => byte !== 0) + 1;
  const isPicture = pictureType(bytes) !== null;
  if (bytes.length - end >= (isPicture ? LEAST_PICTURE_PADDING : 1)) return bodyFrom(bytes.slice(0, end));
  return !isPicture && bytes.length >= LEAST_PADDED_BYTES && !endsCleanly(textOf(body)) ? body : null;
}

/** What Windows-1252 makes of the bytes from 0x80. Every other byte keeps its number, as in Latin-1. */
const WINDOWS_1252 = '€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ';

/**
 * Chromium hands Playwright a stream as if it were Windows-1252. This is the text that was sent, or null unless every
 * character of the stream fits that mistake. A reply that repeats garbled text from its request is left alone.
 */
export function repairMojibake(text: string, request: string): string | null {
  const sample = /[\x80-\uffff]{2}/.exec(text)?.[0];
  if (!sample || request.includes(sample) || isJson(text)) return null;
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    const place = code > 0xff ? WINDOWS_1252.indexOf(text.charAt(at)) : null;
    if (place === -1) return null;
    bytes[at] = place === null ? code : 0x80 + place;
  }
  const original = bodyFrom(bytes);
  return typeof original === 'string' ? original : null;
}
