import type { Body, Bytes } from '../../src/util/bytes.ts';
import { refuseOversize } from '../../src/util/decode-file.ts';

export function download(name: string, content: Body | Blob): void {
  const blob = content instanceof Blob ? content : new Blob([content], { type: 'application/octet-stream' });
  const link = Object.assign(document.createElement('a'), { download: name, href: URL.createObjectURL(blob) });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 600_000);
}

export async function bytesOfFile(file: Blob): Promise<Bytes> {
  refuseOversize(file.size);
  return new Uint8Array(await file.arrayBuffer());
}
