import { type Body, textOf } from '../../util/bytes.ts';

/** How much of a file's start `isJournal` needs. */
export const HEAD_LENGTH = 1024;

/** Also true for a journal that a merge or a formatter has damaged, so that its reader can name the cause. */
export const isJournal = (content: Body): boolean =>
  /"crewRecorderJournal"\s*:/.test(
    textOf(typeof content === 'string' ? content.slice(0, HEAD_LENGTH) : content.subarray(0, HEAD_LENGTH)),
  );
