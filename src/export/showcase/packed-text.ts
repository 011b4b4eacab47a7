// Compressed content, as text that can stand in an HTML element. Base64 adds a third to it, and this adds a sixth.
import { type Body, bytesOf } from '../../core/bytes.ts';

/** 116 ASCII characters, the fewest of which seven hold six bytes. None is markup or space, which a parser, an editor or a host may change. */
export const DIGITS = String.fromCharCode(...Array(127).keys())
  .replace(/[\0\s<&]/g, '')
  .slice(-116);

/** A digit for how many bytes pad the last group, then seven digits for each six bytes of gzip. */
export async function pack(body: Body): Promise<string> {
  const zipped = new Blob([bytesOf(body)]).stream().pipeThrough(new CompressionStream('gzip'));
  const bytes = new Uint8Array(await new Response(zipped).arrayBuffer());
  const groups = Math.ceil(bytes.length / 6);
  const codes = new Uint8Array(1 + groups * 7);
  codes[0] = DIGITS.charCodeAt(groups * 6 - bytes.length);
  for (let group = 0; group < groups; group++) {
    let value = 0;
    for (let place = 0; place < 6; place++) value = value * 256 + (bytes[group * 6 + place] ?? 0);
    for (let place = 7; place > 0; place--, value = Math.floor(value / DIGITS.length))
      codes[group * 7 + place] = DIGITS.charCodeAt(value % DIGITS.length);
  }
  return new TextDecoder().decode(codes);
}

/** Its source is written into a page's loader, so it may use nothing but its arguments and the browser. */
export function unpack(packed: string, digits: string): Response {
  const values = Uint8Array.from({ length: 128 }, (_, code) => digits.indexOf(String.fromCharCode(code)));
  const digitAt = (at: number) => values[packed.charCodeAt(at)] ?? 0;
  const groups = Math.floor(packed.length / 7);
  const bytes = new Uint8Array(groups * 6);
  for (let group = 0; group < groups; group++) {
    let value = 0;
    for (let place = 1; place <= 7; place++) value = value * digits.length + digitAt(group * 7 + place);
    for (let place = 5; place >= 0; place--, value = Math.floor(value / 256)) bytes[group * 6 + place] = value % 256;
  }
  const zipped = new Blob([bytes.subarray(0, bytes.length - digitAt(0))]);
  return new Response(zipped.stream().pipeThrough(new DecompressionStream('gzip')));
}
