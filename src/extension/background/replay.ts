import browser from 'webextension-polyfill';
import { type Run, roleOfCall } from '../../analysis/run.ts';
import { newExchange, type Parent } from '../../core/recording/types.ts';
import { keyMask, keysInRequest } from '../../core/redact/keys.ts';
import { say, type Text } from '../../core/text.ts';
import { readRun } from '../../profiles/index.ts';
import { readCall } from '../../providers/calls.ts';
import { noteChanges } from '../../replay/changes.ts';
import { requestDifferences } from '../../replay/diff.ts';
import type { Match } from '../../replay/match.ts';
import { loadRecording } from '../../store/load.ts';
import { setEmbed } from '../../store/results.ts';
import { breakRun } from '../../store/run-breaks.ts';
import { getRunRow } from '../../store/runs.ts';
import { store } from '../../store/shared.ts';
import type { ReplayQuestion } from '../protocol/channel.ts';
import type { ReplayCall, ReplayReply, ReplayStatus } from '../protocol/messages.ts';
import { toAnswer } from '../protocol/replay-answer.ts';
import { forgetReplay, type Replay, replayOfTab, saveReplay } from '../protocol/replays.ts';
import { tellTab } from '../protocol/tabs.ts';
import { isLive, matchOnSite, startOver } from './site-replay.ts';
import { appOf, isRecordedSite, originOf, type SendingPage } from './source.ts';

/** How long after a reply a pipeline's next call is still expected. */
const QUIET_MS = 2000;
const ENDED = say('it has ended, or its run was deleted.', '重播已結束，或它的跑程已被刪除。');

let cached: { revision: number; run: Run } | null = null;

async function runOf({ runId }: Replay): Promise<Run | null> {
  const row = await getRunRow(store, runId);
  if (row && cached?.run.recording.id === runId && cached.revision === row.revision) return cached.run;
  const recording = await loadRecording(store, runId);
  cached = row && recording ? { revision: row.revision, run: readRun(recording) } : null;
  return cached?.run ?? null;
}

/** The replay that the user started in this very tab, on this origin. No page can start one. */
export async function replayFor(source: SendingPage): Promise<Replay | undefined> {
  const replay = await replayOfTab(source.tabId);
  if (replay?.origin !== originOf(source)) return undefined;
  return (replay.app ? source.visit.isApp : await isRecordedSite(store, source)) ? replay : undefined;
}

export async function statusOf(replay: Replay): Promise<ReplayStatus> {
  const { title, served, sentLive, differing, refusal, isEnding } = replay;
  return {
    title,
    served,
    sentLive,
    differing,
    refusal,
    isEnding,
    isApp: replay.app !== null,
    isLive: await isLive(replay),
  };
}

type Outcome = Omit<Match, 'kind'>;

const refused = (why: Text): Outcome => ({
  served: { kind: 'refusal', why },
  recorded: null,
  role: null,
  differences: [],
});

function matchInApp(run: Run, replay: Replay, source: SendingPage, question: ReplayQuestion, keys: string[]): Outcome {
  const { url, method, body, headers } = question;
  const mask = keyMask([...keys, ...keysInRequest(url, headers, body)]);
  const request = readCall(newExchange({ url: mask.text(url), method, req: mask.text(body) }), -1);
  const turn = replay.app && appOf(source)?.replayTurn(run, replay.app.cursor, request, replay.atOnce);
  if (!turn) return refused(ENDED);
  const { served, recorded } = turn;
  if (!recorded) return { served, recorded, role: null, differences: [] };
  const role = roleOfCall(run, recorded)?.name ?? null;
  return { served, recorded, role, differences: requestDifferences(recorded, request) };
}

function count(replay: Replay, outcome: Outcome): void {
  const { served, differences } = outcome;
  noteChanges(replay.changes, outcome);
  if (differences.length > 0) replay.differing++;
  replay.refusal = served?.kind === 'refusal' ? served.why : null;
  if (served?.kind === 'refusal') return;
  if (served) replay.served++;
  else replay.sentLive++;
  replay.busyUntil = Math.max(replay.busyUntil, Date.now() + (served && !replay.atOnce ? served.ms : 0) + QUIET_MS);
}

export async function answerFromRecording(
  source: SendingPage,
  { id, question, keys }: ReplayCall,
): Promise<ReplayReply> {
  const stored = await replayFor(source);
  if (!stored || stored.isEnding)
    return { answer: toAnswer({ kind: 'refusal', why: ENDED }, { atOnce: true, ...source.visit }), status: null };
  const asked = `${source.visit.id}:${id}`;
  const { last, ...latest } = stored;
  const before = last?.question === asked ? last.before : latest;
  const replay: Replay = { ...structuredClone(before), last: { question: asked, before } };
  const run = await runOf(replay);
  const outcome = !run
    ? refused(ENDED)
    : replay.app
      ? matchInApp(run, replay, source, question, keys)
      : await matchOnSite(run, replay, source, question);
  count(replay, outcome);
  await saveReplay(source.tabId, replay);
  // The bar is the top page's.
  if (source.visit.frame) tellTab(source.tabId, { type: 'refresh' }).catch(() => {});
  const { served } = outcome;
  return {
    answer: served ? toAnswer(served, { atOnce: replay.atOnce, isApp: source.visit.isApp }) : { kind: 'live' },
    status: await statusOf(replay),
  };
}

export async function restartReplay(source: SendingPage): Promise<ReplayStatus | undefined> {
  const replay = await replayFor(source);
  if (!replay || replay.app) return undefined;
  await startOver(source.tabId, replay);
  await saveReplay(source.tabId, replay);
  return statusOf(replay);
}

/**
 * Gives the milliseconds after which to ask again, or 0 once it has ended. A site cannot be stopped as an app can, so
 * its calls are refused for a moment: the next one of a pipeline under way would otherwise be a real one.
 */
export async function windDown({ tabId }: SendingPage): Promise<number> {
  const replay = await replayOfTab(tabId);
  const left = replay && !replay.app ? replay.busyUntil - Date.now() : 0;
  if (replay && left > 0) {
    await saveReplay(tabId, { ...replay, isEnding: true });
    return left;
  }
  if (replay?.goesLive) await breakRun(store, tabId, replay.origin);
  await forgetReplay(tabId);
  browser.tabs.sendMessage(tabId, { type: 'refresh' }).catch(() => {});
  return 0;
}

/** The run that this tab's calls are a live replay of. */
export async function parentOf(source: SendingPage): Promise<Parent | undefined> {
  const replay = await replayFor(source);
  return replay?.goesLive ? { id: replay.runId, name: replay.title } : undefined;
}

/** Gives whether the tab is in a replay that goes live, whose page then leads to this run. */
export async function noteSavedRun(source: SendingPage, runId: string): Promise<boolean> {
  const replay = await replayFor(source);
  if (replay?.goesLive && replay.savedAs !== runId) await saveReplay(source.tabId, { ...replay, savedAs: runId });
  return replay?.goesLive ?? false;
}

/** Half a chat would be worse than no embed, so it is taken only once every step has been replayed. */
export async function keepReplayedEmbed(source: SendingPage, embed: string): Promise<void> {
  const replay = await replayFor(source);
  if (!replay?.app?.givesEmbed) return;
  const run = await runOf(replay);
  if (run && appOf(source)?.showsResult(run, replay.app.cursor)) await setEmbed(store, replay.runId, embed);
}

export async function leadReplay(source: SendingPage, shown: unknown): Promise<unknown> {
  const replay = await replayFor(source);
  const run = replay && (await runOf(replay));
  if (!run || !replay.app) return undefined;
  const cue = appOf(source)?.leadReplay(run, replay.app.cursor, shown);
  await saveReplay(source.tabId, replay);
  return cue;
}
