// What `record --out` names: one file, or a folder with a file for each run.
import { existsSync, statSync } from 'node:fs';
import type { Checks } from '../../model/checks.ts';
import type { Prices } from '../../model/prices.ts';
import type { Severity } from '../../model/severity.ts';
import { plural } from '../../util/text.ts';
import { warn, warnOfError } from '../output.ts';
import type { CallSink } from './capture.ts';
import { Journal, type JournalOptions } from './journal.ts';

export interface RecordingOutput {
  sink: CallSink;
  /** Saves what is left and reports on it. Where no call was recorded, it gives a sentence that says so. */
  close(hasSucceeded: boolean): Promise<string | undefined>;
}

interface Options extends Pick<JournalOptions, 'onChange'> {
  checks: Checks;
  failOn: Severity | undefined;
  loadPrices(): Promise<Prices>;
}

export const loadReport = () => import('./report.ts');

async function openFile(out: string, { onChange, checks, failOn, loadPrices }: Options): Promise<RecordingOutput> {
  const journal = await Journal.open(out, { onChange });
  return {
    sink: journal,
    async close(hasSucceeded) {
      const saved = await journal.close(hasSucceeded);
      if (saved.files.length === 0)
        return `No call was recorded, so ${out} was ${existsSync(out) ? 'left as it was' : 'not written'}.`;
      await (await loadReport()).reportSaved(saved, checks, failOn, await loadPrices());
      return undefined;
    },
  };
}

async function openFolder(out: string, { onChange, checks, failOn, loadPrices }: Options): Promise<RecordingOutput> {
  const { FolderRecorder } = await import('./folder/folder-recorder.ts');
  let reported = Promise.resolve();
  const recorder = await FolderRecorder.open(out, {
    onChange,
    onRunEnd(saved) {
      reported = reported
        .then(async () => (await loadReport()).reportEndedRun(saved, checks, failOn, await loadPrices()))
        .catch((error) => {
          warnOfError(error);
          process.exitCode = 1;
        });
    },
  });
  return {
    sink: recorder,
    async close() {
      const files = recorder.close();
      await reported;
      if (files.length === 0) return `No call was recorded, so nothing was added to ${out}.`;
      warn(`Recorded ${plural(files.length, 'run')} in ${out}`);
      return undefined;
    },
  };
}

function isFolder(out: string): boolean {
  return /[\\/]$/.test(out) || (existsSync(out) && statSync(out).isDirectory());
}

export const openDestination = (out: string, options: Options): Promise<RecordingOutput> =>
  (isFolder(out) ? openFolder : openFile)(out, options);
