import { uncheckedOf } from '../../analysis/checks/unchecked.ts';
import { withPrices } from '../../analysis/cost/cost.ts';
import type { Prices } from '../../analysis/cost/prices.ts';
import { findingsOf, severityRank } from '../../analysis/findings.ts';
import type { Severity } from '../../analysis/severity.ts';
import type { Checks } from '../../core/checks.ts';
import { explain, plural } from '../../core/text.ts';
import { readJournal } from '../../formats/journal/read.ts';
import { readRun } from '../../profiles/index.ts';
import { loadPricesFile, readInput } from '../files.ts';
import { warn } from '../output.ts';
import { summaryLines } from '../summary.ts';
import type { Saved } from './journal-output.ts';

/** The journal has masked it, so it is not searched for keys again. */
const loadSaved = (file: string, checks?: Checks) =>
  readInput(file, (content) => readRun(readJournal(content).recording, checks)).catch((error) => {
    throw new Error(`The calls are saved, but cannot be summarised. ${explain(error).en}`);
  });

/** The summary and findings of a saved run. They go to standard error, since standard output is the program's. */
export async function reportSaved(saved: Saved, checks?: Checks, failOn?: Severity, prices?: Prices): Promise<void> {
  if (!saved.isInPlace) process.exitCode = 1;
  try {
    for (const file of saved.files) {
      const run = withPrices(await loadSaved(file, checks), prices ?? (await loadPricesFile()));
      const heading = `Recorded ${plural(run.recording.exchanges.length, 'call')} in ${file}`;
      warn('', heading, ...summaryLines(run));
      for (const { key, text } of uncheckedOf(run)) warn(`Warning: ${file}: ${key}: ${text.en}`);
      if (failOn && findingsOf(run).some(({ severity }) => severityRank(severity) >= severityRank(failOn)))
        process.exitCode = 1;
    }
  } finally {
    if (saved.keptBoth) warn(`Warning: ${saved.keptBoth}`);
  }
}
