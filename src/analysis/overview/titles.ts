import { PLAIN_CALLS, type Recording } from '../../model/recording.ts';
import { readCall, userText } from '../../providers/calls.ts';
import { unique } from '../../util/json.ts';
import { excerpt } from '../../util/text.ts';

const FIRST_WORDS_LENGTH = 60;

/** On an added site a run's topic is only the page's title, which all of that site's runs share. */
const hasOwnTopic = ({ topic, actions }: Recording): boolean => topic.trim() !== '' && actions[0]?.kind !== PLAIN_CALLS;

/** For a run without a topic of its own: the start of its output text, or else of the first thing a model was asked. */
export function firstWordsOf(recording: Recording): string {
  if (hasOwnTopic(recording)) return '';
  const { outputText, exchanges } = recording;
  let words = excerpt(outputText, FIRST_WORDS_LENGTH);
  if (words) return words;
  for (const [index, exchange] of exchanges.entries()) {
    // With no status the reply, which can be large, is not read.
    const call = readCall({ ...exchange, status: null }, index);
    const asked = excerpt(userText(call), FIRST_WORDS_LENGTH);
    // Documents are embedded first and the query last, and the prompt after them opens with what was retrieved.
    if (call.endpoint === 'embeddings') words = asked || words;
    else if (words || asked) return words || asked;
  }
  return words;
}

/** A recording, or a list's row for one. */
type Titled = Recording | (Pick<Recording, 'id' | 'name' | 'topic'> & { summary?: { firstWords?: string } });

/** A run of a folder has its first words at the end of its name already, where they may be cut sooner. */
function endsWithWords(name: string, words: string): boolean {
  const cut = /(?:^| · )([^·]+)…$/.exec(name)?.[1];
  return ` · ${name}`.endsWith(` · ${words}`) || (cut !== undefined && words.startsWith(cut));
}

export const subjectOf = (run: Titled): string =>
  unique(['exchanges' in run ? firstWordsOf(run) : run.summary?.firstWords, run.topic.trim()])
    .filter((words) => words && !endsWithWords(run.name, words))
    .join(' · ');

export const titleOf = (run: Titled): string => run.name || subjectOf(run) || run.id.slice(0, 8);

/** For where a title stands alone. An imported run has its file's name, which may say as little as "1". */
export const fullTitleOf = (run: Titled): string =>
  unique([titleOf(run), subjectOf(run)])
    .filter(Boolean)
    .join(' · ');
