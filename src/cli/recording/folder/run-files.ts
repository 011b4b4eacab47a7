// The files of runs that have ended.
import { readFileSync } from 'node:fs';
import writeFileAtomic from 'write-file-atomic';
import { JournalReader } from '../../../formats/journal/read.ts';
import { remaskJournal } from '../../../formats/journal/remask.ts';
import { JournalWriter } from '../../../formats/journal/write.ts';
import { mayHoldKeys } from '../../../masking/key-forms.ts';
import type { Mask } from '../../../masking/mask.ts';
import { describeFileError, errorCode } from '../../file-errors.ts';
import { warn } from '../../output.ts';

/** Undefined where the user has since deleted the file, or changed it in a way that a rewrite would lose. */
export function readBack(file: string): JournalReader | undefined {
  try {
    const reader = new JournalReader();
    reader.push(readFileSync(file));
    return reader.finish().length === 0 ? reader : undefined;
  } catch {
    return undefined;
  }
}

/** Masks again each file that may hold one of `keys`, or every file where none are given. */
export function remaskFiles(files: string[], freshMask: () => Mask, keys?: string[]): void {
  const mayHold = keys ? mayHoldKeys(keys) : () => true;
  for (const file of files) {
    try {
      const content = readFileSync(file);
      const lines = mayHold(content) && remaskJournal(content, freshMask(), new JournalWriter());
      if (lines) writeFileAtomic.sync(file, lines.join(''));
    } catch (error) {
      if (errorCode(error) === 'ENOENT') continue;
      warn(`Error: ${file} may hold a key that was seen later, and could not be masked. ${describeFileError(error)}`);
      process.exitCode = 1;
    }
  }
}
