import type { Recording } from './recording.ts';
import { startedAt } from './recording-id.ts';

export const MAX_NAME_LENGTH = 60;

/** Letters of any script, digits, `-`, `_` and inner dots: safe in a file name, an address and an attribute. */
export function slug(text: string): string {
  const words = text
    .normalize('NFC')
    .replace(/[^\p{L}\p{N}_.]+|\.{2,}/gu, '-')
    .replace(/-+/g, '-');
  return [...words]
    .slice(0, MAX_NAME_LENGTH)
    .join('')
    .replace(/^[-.]+|[-.]+$/g, '');
}

export const nameOfFile = (fileName: string): string => fileName.replace(/^run-(?=.)|\.(jsonl?|har)$/gi, '');

export function shortName(recording: Recording): string {
  const stamp = new Date(startedAt(recording) ?? 0).toISOString();
  return slug(recording.name) || stamp.slice(0, 19).replace(/[-:]/g, '').replace('T', '-');
}

export const fileNameOf = (recording: Recording, extension = 'json'): string =>
  `run-${shortName(recording)}.${extension}`;
