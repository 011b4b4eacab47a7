import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex } from '@noble/hashes/utils.js';
import { bytesOf, type RequestBody } from './bytes.ts';

/** A stable id of `length` hex digits for the given parts. */
export function digest(parts: (RequestBody | number | null)[], length = 32): string {
  const hash = sha256.create();
  for (const part of parts) {
    const bytes = bytesOf(typeof part === 'number' ? String(part) : (part ?? ''));
    hash.update(bytesOf(`${bytes.length}:`)).update(bytes);
  }
  return bytesToHex(hash.digest()).slice(0, length);
}
