import { isInstructing, isOrder, jobWordsIn, PERSONA, sentencesOf } from './wording.ts';

/** Instructions are looked for this near to either end of a message. */
const SEARCHED_LENGTH = 2000;

const statesJob = (text: string) => jobWordsIn(text).length > 0 || sentencesOf(text).some(isOrder);

/** Up to the colon after which the material comes, as in "Translate this: …". */
function beforeMaterial(line: string): string {
  for (const { index } of line.matchAll(/:\s|：/g)) {
    const before = line.slice(0, index);
    const clause =
      sentencesOf(before)
        .at(-1)
        ?.split(/:\s|：/)
        .at(-1) ?? '';
    // One word alone is a label, which the order follows.
    if (isOrder(clause) && /\S\s\S|\p{sc=Han}{4}/u.test(clause)) return before;
  }
  return line;
}

/** The app's instructions in a first user message, without the material. Empty for a plain question. */
export function instructionsIn(message: string): string {
  const text = message.trim();
  const lines = text
    .slice(0, SEARCHED_LENGTH)
    .split('\n')
    .filter((line) => line.trim());
  const [first = ''] = lines;
  const [label, ...rest] = first.split(/:\s|：/);
  const hasPersona =
    PERSONA.test(first) || (rest.length > 0 && /^[A-Z][A-Z _]+$/.test(label ?? '') && statesJob(first));
  if (!hasPersona && !sentencesOf(first).some(isOrder)) {
    const last = text.slice(-SEARCHED_LENGTH).split('\n').at(-1) ?? '';
    return lines.length > 1 && isOrder(last) && !/^\s*[-*]/.test(last) ? beforeMaterial(last) : '';
  }
  const head = [beforeMaterial(first)];
  if (!hasPersona && lines.length === 1 && head[0] === first) return '';
  // A preamble that every role shares is followed by the job.
  for (const line of lines.slice(1)) {
    if (statesJob(head.at(-1) ?? '') || !isInstructing(line)) break;
    head.push(beforeMaterial(line));
  }
  return head.join('\n');
}
