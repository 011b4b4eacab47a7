import type { Attachment } from '../../model/provider.ts';

export const kindOfMedia = (mediaType: string): Attachment['kind'] =>
  mediaType.startsWith('image/') ? 'picture' : mediaType.startsWith('audio/') ? 'audio' : 'file';

/** `address` is a data URL, a link, a file's id or empty. `known` is what the message says beside it. */
export function attachmentAt(kind: Attachment['kind'], address: string, known: Partial<Attachment> = {}): Attachment {
  const inline = /^data:([^;,]*)[^,]*;base64,/.exec(address);
  return {
    kind,
    mediaType: known.mediaType || (inline?.[1] ?? ''),
    name: known.name || (inline ? '' : address),
    data: known.data || (inline ? address.slice(inline[0].length) : ''),
  };
}
