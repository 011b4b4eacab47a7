// Reading a run takes tens of milliseconds, so summaries and searches are made off the viewer's thread.

import { withPrices } from '../../../src/analysis/cost/cost.ts';
import { findingsOf } from '../../../src/analysis/findings/index.ts';
import { passagesOf } from '../../../src/analysis/overview/searchable-text.ts';
import { firstWordsOf } from '../../../src/analysis/overview/titles.ts';
import { tokenSumOf } from '../../../src/analysis/tokens/sum.ts';
import { sampleOf } from '../../../src/analysis/trends/run-sample.ts';
import { readRun } from '../../../src/apps/index.ts';
import { store } from '../../../src/extension/store.ts';
import { messagesOf, unfinishedOf } from '../../../src/model/run.ts';
import { tokensOf, totalTokens } from '../../../src/providers/calls.ts';
import { announce } from '../../../src/store/changes.ts';
import { checksOfSite, siteOf } from '../../../src/store/checks.ts';
import { loadRecording } from '../../../src/store/load.ts';
import type { RunRow, RunSummary } from '../../../src/store/rows.ts';
import { getRunRow, listRunIds } from '../../../src/store/runs.ts';
import { loadPassages, saveDerived } from '../../../src/store/summary-cache.ts';
import { unique } from '../../../src/util/json.ts';
import { findIn, type Passage } from '../../../src/util/search.ts';
import { explain } from '../../../src/util/text.ts';
import { storedPrices } from '../prices.ts';
import { type Filters, isSummarised, type Job, type Match, type SearchMessage, stampOf } from './jobs.ts';

const REPORT_MS = 100;

async function derive(row: RunRow): Promise<[RunSummary, Passage[]]> {
  const blank = { stamp: stampOf(row), models: [], findings: [], messages: null, tokens: 0 };
  try {
    const recording = await loadRecording(store, row.id);
    if (!recording) return [blank, []];
    const run = withPrices(readRun(recording, await checksOfSite(store, siteOf(recording))), await storedPrices());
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
    // A failure of the database says nothing about the run, so it is not remembered.
    if (error instanceof DOMException) throw error;
    // The run's own page names the cause. Here it must only not stop the others.
    return [{ ...blank, unreadable: true }, []];
  }
}

const underWay = new Map<string, Promise<RunRow>>();

/** The list and a search can ask for the same run at once, and it is read for both. */
async function summarised(row: RunRow): Promise<RunRow> {
  if (isSummarised(row)) return row;
  const key = `${row.id} ${row.revision}`;
  const work =
    underWay.get(key) ??
    derive(row).then(async ([summary, passages]) => {
      await saveDerived(store, row.id, summary, passages);
      return { ...row, summary };
    });
  underWay.set(key, work);
  return work.finally(() => underWay.delete(key));
}

async function matchOf(id: string, { q, finding, model, from, to }: Filters): Promise<Match | 'failed' | null> {
  const stored = await getRunRow(store, id);
  // With a time and no zone, a date is the user's own day.
  if (!stored || stored.at < Date.parse(`${from}T00:00`) || stored.at > Date.parse(`${to}T23:59:59.999`)) return null;
  const row = await summarised(stored);
  if (row.summary?.unreadable && (q || finding || model)) return 'failed';
  if (finding && !row.summary?.findings.some(({ rule }) => rule === finding)) return null;
  if (model && !row.summary?.models.some((name) => name.toLowerCase().includes(model.toLowerCase()))) return null;
  const hit = q ? findIn(await loadPassages(store, id), q) : null;
  return q && !hit ? null : { row, hit };
}

async function search(filters: Filters, port: MessagePort): Promise<void> {
  let isStopped = false;
  port.onmessage = () => (isStopped = true);
  const ids = await listRunIds(store);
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
    const wasStored = await getRunRow(store, id)
      .then((row) => row && summarised(row))
      .catch(() => null);
    waiting.delete(id);
    if (wasStored) announce(null);
  }
}

addEventListener('message', ({ data: job }: MessageEvent<Job>) => {
  if (job.type === 'summarise') return summarise(job.ids);
  return search(job.filters, job.port)
    .catch((error) => job.port.postMessage({ error: explain(error) } satisfies SearchMessage))
    .finally(() => job.port.close());
});
