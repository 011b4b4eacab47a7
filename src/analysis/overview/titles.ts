import type { Recording } from '../../model/recording.ts';
import { readCall, userText } from '../../providers/calls.ts';
import { unique } from '../../util/json.ts';
import { excerpt } from '../../util/text.ts';

const FIRST_WORDS_LENGTH = 60;

/** The start of the run's text, or else the first thing that a model was asked. */
export function firstWordsOf({ outputText, exchanges }: Recording): string {
  let words = excerpt(outputText, FIRST_WORDS_LENGTH);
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
