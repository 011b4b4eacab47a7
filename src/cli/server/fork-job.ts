// Runs a fork that was started in the viewer, with the command that the user gave on the command line.
import { existsSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { costOf } from '../../analysis/cost/cost.ts';
import { loadPrices } from '../../analysis/cost/load.ts';
import { costText } from '../../analysis/cost/wording.ts';
import type { ForkProgress, RequestOf } from '../../formats/viewer-api.ts';
import type { OwnPrices } from '../../model/own-prices.ts';
import { parentOfFork } from '../../replay/fork.ts';
import { explainFileError } from '../file-errors.ts';
import { loadRun } from '../files.ts';
import {
  type ForkPlan,
  type ForkResult,
  fileOfRepeat,
  outcomesOf,
  passesUnchanged,
  runFork,
} from '../fork/run-fork.ts';
import { warn } from '../output.ts';
import { interruption } from '../recording/run-command.ts';
import { forkLine, liveCallsOf } from '../reports/fork.ts';
import type { Catalog } from './catalog.ts';

/** `run.fork.json` beside `run.json`, or the first numbered name after it that is free. */
function freeFileBeside(parentFile: string): string {
  const { dir, name } = path.parse(parentFile);
  for (let number = 1; ; number++) {
    const file = fileOfRepeat(path.join(dir, `${name}.fork.json`), number);
    if (!existsSync(file)) return file;
  }
}

export interface ForkJob {
  catalog: Catalog;
  command: string[];
  ignore?: RegExp[] | undefined;
  parentFile: string;
  ownPrices: OwnPrices;
  signal: AbortSignal;
}

async function serveFile({ files }: Catalog, name: string): Promise<string> {
  const file = files.add(realpathSync(name));
  await files.refresh(file);
  return files.idOf(file);
}

async function runRepeats(job: ForkJob, plan: ForkPlan, progress: ForkProgress): Promise<void> {
  const isStopped = () => job.signal.aborted || interruption() !== undefined;
  const prices = await loadPrices(job.ownPrices);
  const hadPassed = progress.repeats > 1 ? await passesUnchanged(plan) : null;
  const results: ForkResult[] = [];
  // The next repeat would meet the same trouble.
  while (results.length < progress.repeats && !isStopped() && !results.at(-1)?.trouble) {
    progress.stage = 'forking';
    warn('', `Fork ${results.length + 1} of ${progress.repeats}, started in the viewer:`);
    const result = await runFork(plan, freeFileBeside(job.parentFile));
    const { file, run, ending, counts, trouble, warnings } = result;
    results.push(result);
    warn(forkLine(result, prices));
    const [id, cost] = [await serveFile(job.catalog, file), costText(costOf(prices, liveCallsOf(run)))];
    const { replayed, live } = counts;
    progress.runs.push({
      id,
      file: path.basename(file),
      exitCode: ending.code,
      replayed,
      live,
      cost,
      trouble,
      warnings,
    });
    if (progress.repeats > 1) progress.outcomes = outcomesOf(plan.parent, hadPassed, results);
  }
}

/** Throws for a fork that cannot be made. Otherwise `progress` keeps changing until `ended` resolves. */
export async function startFork(job: ForkJob, { id, fork, repeats }: RequestOf<'startFork'>) {
  const { command, ignore, signal } = job;
  const parent = await loadRun(job.parentFile);
  const progress: ForkProgress = {
    parentId: id,
    parent: parentOfFork(parent, fork),
    repeats,
    stage: repeats > 1 ? 'unchanged' : 'forking',
    counts: { replayed: 0, live: 0 },
    runs: [],
    outcomes: [],
    error: null,
  };
  const onStart = (counts: ForkProgress['counts']) => Object.assign(progress, { counts });
  signal.addEventListener('abort', () => Object.assign(progress, { stage: 'stopping' }));
  const ended = runRepeats(job, { parent, fork, command, ignore, signal, onStart }, progress)
    .catch((error) => Object.assign(progress, { error: signal.aborted ? null : explainFileError(error) }))
    .then(() => Object.assign(progress, { stage: signal.aborted ? 'stopped' : 'done' }));
  return { progress, ended };
}
