/** 32-bit FNV-1a, in base 36. It names texts and notices edits, and is no defence against a forger. */
export function checksum(...values: unknown[]): string {
  const text = JSON.stringify(values);
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return (hash >>> 0).toString(36).padStart(7, '0');
}
