// Compressed content, as text that can stand in an HTML element.
import { type Body, bytesOf, toBase64 } from '../../util/bytes.ts';

/** Gzip, in base64. */
export async function pack(body: Body): Promise<string> {
  const zipped = new Blob([bytesOf(body)]).stream().pipeThrough(new CompressionStream('gzip'));
  return toBase64(new Uint8Array(await new Response(zipped).arrayBuffer()));
}

/** Its source is written into a page's loader, so it may use nothing but its argument and the browser. */
export function unpack(packed: string): Response {
  const binary = atob(packed);
  const bytes = new Uint8Array(binary.length).map((_, at) => binary.charCodeAt(at));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip')));
}
