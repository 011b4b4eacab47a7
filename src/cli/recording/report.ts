import { uncheckedOf } from '../../analysis/checks/unchecked.ts';
import { costOf, withPrices } from '../../analysis/cost/cost.ts';
import { costText } from '../../analysis/cost/wording.ts';
import { findingsOf, severityRank } from '../../analysis/findings/index.ts';
import { readRun } from '../../apps/index.ts';
import { readJournal } from '../../formats/journal/read.ts';
import { countCalls } from '../../model/call.ts';
import type { Checks } from '../../model/checks.ts';
import type { Prices } from '../../model/prices.ts';
import type { Run } from '../../model/run.ts';
import type { Severity } from '../../model/severity.ts';
import { unique } from '../../util/json.ts';
import { explain, plural } from '../../util/text.ts';
import { loadPricesFile, readInput } from '../files.ts';
import { warn } from '../output.ts';
import { summaryLines } from '../reports/summary.ts';
import type { Saved } from './journal-output.ts';

/** The journal has masked it, so it is not searched for keys again. */
const loadSaved = (file: string, checks?: Checks) =>
  readInput(file, (content) => readRun(readJournal(content).recording, checks)).catch((error) => {
    throw new Error(`The calls are saved, but cannot be summarised. ${explain(error).en}`);
  });

function failIfSevere(run: Run, failOn?: Severity): void {
  if (failOn && findingsOf(run).some(({ severity }) => severityRank(severity) >= severityRank(failOn)))
    process.exitCode = 1;
}

function endedRunLine(run: Run, file: string, prices: Prices): string {
  const [findings, cost] = [findingsOf(run), costOf(prices, run.calls)];
  const rules = unique(findings.map(({ rule }) => rule)).join(', ');
  const facts = [
    plural(countCalls(run.calls), 'call'),
    ...(cost.dollars === null ? [] : [costText(cost).en]),
    findings.length > 0 ? `${plural(findings.length, 'finding')} (${rules})` : 'no findings',
  ];
  return `Run "${run.recording.name}": ${facts.join(', ')}, in ${file}`;
}

/** One line for a run of a folder, since it stands amid a server's own output. */
export async function reportEndedRun(
  saved: Saved,
  checks: Checks,
  failOn: Severity | undefined,
  prices: Prices,
): Promise<void> {
  if (!saved.isInPlace) process.exitCode = 1;
  for (const file of saved.files) {
    const run = withPrices(await loadSaved(file, checks), prices);
    warn(endedRunLine(run, file, prices));
    failIfSevere(run, failOn);
  }
}

/** The summary and findings of a saved run. They go to standard error, since standard output is the program's. */
export async function reportSaved(saved: Saved, checks?: Checks, failOn?: Severity, prices?: Prices): Promise<void> {
  if (!saved.isInPlace) process.exitCode = 1;
  try {
    for (const file of saved.files) {
      const run = withPrices(await loadSaved(file, checks), prices ?? (await loadPricesFile()));
      const calls = countCalls(run.calls);
      const others = run.calls.length > calls ? ` and ${plural(run.calls.length - calls, 'other request')}` : '';
      const heading = `Recorded ${plural(calls, 'call')}${others} in ${file}`;
      warn('', heading, ...summaryLines(run));
      for (const { key, text } of uncheckedOf(run)) warn(`Warning: ${file}: ${key}: ${text.en}`);
      failIfSevere(run, failOn);
    }
  } finally {
    if (saved.keptBoth) warn(`Warning: ${saved.keptBoth}`);
  }
}
