import { randomUUID } from 'node:crypto';
import path from 'node:path';
import { uncheckedOf } from '../../analysis/checks/unchecked.ts';
import type { Prices } from '../../analysis/cost/prices.ts';
import { findingsOf, severityRank } from '../../analysis/findings.ts';
import type { Severity } from '../../analysis/rules/rule.ts';
import type { Checks } from '../../core/checks.ts';
import { nameOfFile } from '../../core/recording/names.ts';
import { newRecording, type Recording } from '../../core/recording/types.ts';
import { explain, plural } from '../../core/text.ts';
import { loadPricesFile, loadRun } from '../files.ts';
import { warn } from '../output.ts';
import { summaryLines } from '../summary.ts';

/** All of a command's recording but its calls. It names no profile, so only strong evidence makes it an app's. */
export const recordingFor = (file: string): Recording =>
  newRecording({ id: randomUUID(), name: nameOfFile(path.basename(file)) });

/** The summary and findings of a saved run. They go to standard error, since standard output is the program's. */
export async function reportSaved(file: string, checks?: Checks, failOn?: Severity, prices?: Prices): Promise<void> {
  const run = await loadRun(file, checks, prices ?? (await loadPricesFile())).catch((error) => {
    throw new Error(`The calls are saved, but cannot be summarised. ${explain(error).en}`);
  });
  warn(['', `Recorded ${plural(run.recording.exchanges.length, 'call')} in ${file}`, ...summaryLines(run)].join('\n'));
  for (const { key, text } of uncheckedOf(run)) warn(`Warning: ${file}: ${key}: ${text.en}`);
  if (failOn && findingsOf(run).some(({ severity }) => severityRank(severity) >= severityRank(failOn)))
    process.exitCode = 1;
}
