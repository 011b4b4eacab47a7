// Makes the summaries of runs, and searches them. Reading a run takes tens of milliseconds, so this runs in a worker.

import { withPrices } from '../../../src/analysis/cost/cost.ts';
import { loadPrices } from '../../../src/analysis/cost/load.ts';
import { findingsOf } from '../../../src/analysis/findings/index.ts';
import { passagesOf } from '../../../src/analysis/overview/searchable-text.ts';
import { firstWordsOf } from '../../../src/analysis/overview/titles.ts';
import { tokenSumOf } from '../../../src/analysis/tokens/sum.ts';
import { sampleOf } from '../../../src/analysis/trends/run-sample.ts';
import { readRun } from '../../../src/apps/index.ts';
import type { Checks } from '../../../src/model/checks.ts';
import type { OwnPrices } from '../../../src/model/own-prices.ts';
import type { Recording } from '../../../src/model/recording.ts';
import { messagesOf, unfinishedOf } from '../../../src/model/run.ts';
import { tokensOf, totalTokens } from '../../../src/providers/calls.ts';
import { unique } from '../../../src/util/json.ts';
import { findIn, type Passage } from '../../../src/util/search.ts';
import { explain } from '../../../src/util/text.ts';
import type { RunRow, RunSummary } from '../source.ts';
import { type Filters, isSummarised, type Job, type Match, type SearchMessage, stampOf } from './jobs.ts';

const REPORT_MS = 100;

/** What the indexer needs of a source. */
export interface IndexedRuns {
  /** Newest first. */
  ids(): Promise<string[]>;
  row(id: string): Promise<RunRow | undefined>;
  load(id: string): Promise<Recording | null>;
  checks(recording: Recording): Promise<Checks>;
  prices(): Promise<OwnPrices>;
  /** The run's searchable text, if that is cached. */
  passages(row: RunRow): Promise<Passage[] | undefined>;
  cache(row: RunRow, summary: RunSummary, passages: Passage[]): Promise<void>;
  /** Tells the viewer that a summary which it asked for is ready. */
  announce(): void;
  /** Such an error says nothing about the run, so the run is not remembered as unreadable. */
  isSourceFailure(error: unknown): boolean;
}

async function derive(runs: IndexedRuns, row: RunRow): Promise<[RunSummary, Passage[]]> {
  const blank = { stamp: stampOf(row), models: [], findings: [], messages: null, tokens: 0 };
  try {
    const recording = await runs.load(row.id);
    if (!recording) return [blank, []];
    const run = withPrices(readRun(recording, await runs.checks(recording)), await loadPrices(await runs.prices()));
    const summary = {
      ...blank,
      models: unique(run.roles.flatMap(({ models }) => models)),
      findings: findingsOf(run).map(({ rule, severity }) => ({ rule, severity })),
      messages: messagesOf(run),
      tokens: totalTokens(tokensOf(run.calls)),
      ...(tokenSumOf(run.calls).unknown > 0 && { tokensUnknown: true as const }),
      sample: sampleOf(run),
      firstWords: firstWordsOf(recording),
      ...(unfinishedOf(run).length > 0 && { unfinished: true as const }),
    };
    return [summary, passagesOf(recording, run.calls)];
  } catch (error) {
    if (runs.isSourceFailure(error)) throw error;
    // The run's own page shows the error. Here it only must not stop the other runs.
    return [{ ...blank, unreadable: true }, []];
  }
}

/** It returns the function that does one job. */
export function indexer(runs: IndexedRuns): (job: Job) => Promise<void> {
  const underWay = new Map<string, Promise<[RunSummary, Passage[]]>>();

  /** If the list and a search ask for the same run at once, they share one computation. */
  function index(row: RunRow): Promise<[RunSummary, Passage[]]> {
    const key = `${row.id} ${row.revision}`;
    const work =
      underWay.get(key) ?? derive(runs, row).then((derived) => runs.cache(row, ...derived).then(() => derived));
    underWay.set(key, work);
    return work.finally(() => underWay.delete(key));
  }

  const summarised = async (row: RunRow): Promise<RunRow> =>
    isSummarised(row) ? row : { ...row, summary: (await index(row))[0] };

  async function matchOf(id: string, { q, finding, model, from, to }: Filters): Promise<Match | 'failed' | null> {
    const stored = await runs.row(id);
    // A date with a time and no zone is parsed in the user's time zone.
    if (!stored || stored.at < Date.parse(`${from}T00:00`) || stored.at > Date.parse(`${to}T23:59:59.999`)) return null;
    const row = await summarised(stored);
    if (row.summary?.unreadable && (q || finding || model)) return 'failed';
    if (finding && !row.summary?.findings.some(({ rule }) => rule === finding)) return null;
    if (model && !row.summary?.models.some((name) => name.toLowerCase().includes(model.toLowerCase()))) return null;
    const hit = q ? findIn((await runs.passages(row)) ?? (await index(row))[1], q) : null;
    return q && !hit ? null : { row, hit };
  }

  async function search(filters: Filters, port: MessagePort): Promise<void> {
    let isStopped = false;
    port.onmessage = () => (isStopped = true);
    const ids = await runs.ids();
    const matches: Match[] = [];
    let [reportedAt, hasFound, failed] = [performance.now(), false, 0];
    function report(done: number) {
      hasFound ||= matches.length > 0;
      port.postMessage({ matches: matches.splice(0), done, total: ids.length, failed } satisfies SearchMessage);
      reportedAt = performance.now();
    }
    for (const [position, id] of ids.entries()) {
      if (isStopped) return;
      const match = await matchOf(id, filters).catch(() => 'failed' as const);
      if (match === 'failed') failed++;
      else if (match) matches.push(match);
      if ((matches.length > 0 && !hasFound) || performance.now() - reportedAt > REPORT_MS) report(position);
    }
    report(ids.length);
  }

  const waiting = new Set<string>();

  async function summarise(ids: string[]): Promise<void> {
    const isIdle = waiting.size === 0;
    for (const id of ids) waiting.add(id);
    if (!isIdle) return;
    for (const id of waiting) {
      const wasStored = await runs
        .row(id)
        .then((row) => row && summarised(row))
        .catch(() => null);
      waiting.delete(id);
      if (wasStored) runs.announce();
    }
  }

  return (job) => {
    if (job.type === 'summarise') return summarise(job.ids);
    return search(job.filters, job.port)
      .catch((error) => job.port.postMessage({ error: explain(error) } satisfies SearchMessage))
      .finally(() => job.port.close());
  };
}
