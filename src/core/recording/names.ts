import { readCall, userText } from '../calls.ts';
import { unique } from '../json.ts';
import { excerpt } from '../text.ts';
import { startedAt } from './identity.ts';
import type { Recording } from './types.ts';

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

export const nameOfFile = (fileName: string): string => fileName.replace(/^run-(?=.)|\.(json|har)$/gi, '');

export function shortName(recording: Recording): string {
  const stamp = new Date(startedAt(recording) ?? 0).toISOString();
  return slug(recording.name) || stamp.slice(0, 19).replace(/[-:]/g, '').replace('T', '-');
}

export const fileNameOf = (recording: Recording): string => `run-${shortName(recording)}.json`;

const FIRST_WORDS_LENGTH = 60;

/** What the user first gave the run: its screenplay, or else the first thing that a model was asked. */
export function firstWordsOf({ screenplay, exchanges }: Recording): string {
  let words = excerpt(screenplay, FIRST_WORDS_LENGTH);
  for (const [index, exchange] of exchanges.entries()) {
    // With no status the reply, which can be large, is not read.
    words ||= excerpt(userText(readCall({ ...exchange, status: null }, index)), FIRST_WORDS_LENGTH);
  }
  return words;
}

/** A recording, or a list's row for one. */
type Titled = Recording | (Pick<Recording, 'id' | 'name' | 'topic'> & { summary?: { firstWords?: string } });

export const subjectOf = (run: Titled): string =>
  run.topic.trim() || ('exchanges' in run ? firstWordsOf(run) : (run.summary?.firstWords ?? ''));

export const titleOf = (run: Titled): string => run.name || subjectOf(run) || run.id.slice(0, 8);

/** For where a title stands alone. An imported run has its file's name, which may say as little as "1". */
export const fullTitleOf = (run: Titled): string =>
  unique([titleOf(run), subjectOf(run)])
    .filter(Boolean)
    .join(' · ');
