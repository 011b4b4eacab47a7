import { randomUUID } from 'node:crypto';
import path from 'node:path';
import { uncheckedOf } from '../../analysis/checks/unchecked.ts';
import { withPrices } from '../../analysis/cost/cost.ts';
import type { Prices } from '../../analysis/cost/prices.ts';
import { findingsOf, severityRank } from '../../analysis/findings.ts';
import type { Severity } from '../../analysis/severity.ts';
import type { Checks } from '../../core/checks.ts';
import { readLargeJsonFile } from '../../core/large-json.ts';
import { nameOfFile } from '../../core/recording/names.ts';
import { recordingFromJson } from '../../core/recording/read.ts';
import { newRecording, type Recording } from '../../core/recording/types.ts';
import { explain, plural } from '../../core/text.ts';
import { readRun } from '../../profiles/index.ts';
import { loadPricesFile, readInput } from '../files.ts';
import { warn } from '../output.ts';
import { summaryLines } from '../summary.ts';

/** All of a command's recording but its calls. It names no profile, so only strong evidence makes it an app's. */
export const recordingFor = (file: string): Recording =>
  newRecording({ id: randomUUID(), name: nameOfFile(path.basename(file)) });

/** The journal has masked it, so it is not searched for keys again. */
const loadSaved = (file: string, checks?: Checks) =>
  readInput(file, async (content) => readRun(recordingFromJson(await readLargeJsonFile(content), ''), checks));

/** The summary and findings of a saved run. They go to standard error, since standard output is the program's. */
export async function reportSaved(file: string, checks?: Checks, failOn?: Severity, prices?: Prices): Promise<void> {
  const saved = await loadSaved(file, checks).catch((error) => {
    throw new Error(`The calls are saved, but cannot be summarised. ${explain(error).en}`);
  });
  const run = withPrices(saved, prices ?? (await loadPricesFile()));
  warn(['', `Recorded ${plural(run.recording.exchanges.length, 'call')} in ${file}`, ...summaryLines(run)].join('\n'));
  for (const { key, text } of uncheckedOf(run)) warn(`Warning: ${file}: ${key}: ${text.en}`);
  if (failOn && findingsOf(run).some(({ severity }) => severityRank(severity) >= severityRank(failOn)))
    process.exitCode = 1;
}
