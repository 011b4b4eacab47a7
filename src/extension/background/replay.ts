import browser from 'webextension-polyfill';
import { isPipelineRequest } from '../../apps/endpoints.ts';
import { readRun } from '../../apps/index.ts';
import type { Parent } from '../../model/recording.ts';
import type { Run } from '../../model/run.ts';
import { isStoredAddress, trafficPolicy } from '../../providers/traffic-policy.ts';
import { forkIntervention } from '../../replay/fork.ts';
import { type Decision, ReplaySession } from '../../replay/session.ts';
import { loadRecording } from '../../store/load.ts';
import { isPaused } from '../../store/pauses.ts';
import { setEmbed } from '../../store/results.ts';
import { breakRun } from '../../store/run-breaks.ts';
import { getRunRow } from '../../store/runs.ts';
import { textOf } from '../../util/bytes.ts';
import { say } from '../../util/text.ts';
import { REPLAYED_HEADER, type ReplayAnswer } from '../protocol/channel.ts';
import type { ReplayCall, ReplayReply, ReplayStatus } from '../protocol/messages.ts';
import { toAnswer, toRefusal } from '../protocol/replay-answer.ts';
import { allowPost, blockProviders, unblockProviders } from '../protocol/replay-rules.ts';
import { forgetReplay, newAttempt, type Replay, replayOfTab, saveReplay } from '../protocol/replays.ts';
import { sendToTab } from '../protocol/tabs.ts';
import { store } from '../store.ts';
import { appOf, isRecordedSite, originOf, type SendingPage } from './source.ts';

/** How long after a reply a pipeline's next call is still expected. */
const QUIET_MS = 2000;
const ENDED = say('it has ended, or its run was deleted.', '重播已結束，或它的跑程已被刪除。');

const NOT_RECORDED = say(
  'the page called a provider in a way that is not recorded in the browser, such as an upload.',
  '網頁以瀏覽器不會錄製的方式呼叫了供應商，例如上傳檔案。',
);
const MAX_VISITS = 100;

/** One session serves every tab that replays its run. Each tab's state is swapped in for its request. */
let cached: { revision: number; session: ReplaySession } | null = null;

async function sessionOf({ runId }: Replay): Promise<ReplaySession | null> {
  const row = await getRunRow(store, runId);
  if (row && cached?.session.recording.id === runId && cached.revision === row.revision) return cached.session;
  const recording = await loadRecording(store, runId);
  cached =
    row && recording
      ? { revision: row.revision, session: new ReplaySession(recording, readRun, { isPipelineRequest }) }
      : null;
  return cached?.session ?? null;
}

const runOf = async (replay: Replay): Promise<Run | undefined> => (await sessionOf(replay))?.run;

/** No call goes live while recording is paused, because its paid reply could not be saved. */
const isLive = async ({ goesLive }: Replay): Promise<boolean> => goesLive && !(await isPaused(store));

/** The replay that the user started in this very tab, on this origin. No page can start one. */
export async function replayFor(source: SendingPage): Promise<Replay | undefined> {
  const replay = await replayOfTab(source.tabId);
  if (replay?.origin !== originOf(source)) return undefined;
  return (replay.app ? source.visit.isApp : await isRecordedSite(store, source)) ? replay : undefined;
}

export async function statusOf(replay: Replay): Promise<ReplayStatus> {
  const { title, state, refusal, isEnding, fork } = replay;
  return {
    title,
    served: state.counts.replayed,
    sentLive: state.counts.live,
    differing: state.counts.differing,
    refusal,
    isEnding,
    isApp: replay.app !== null,
    isLive: await isLive(replay),
    fork: fork && { call: fork.change.call, isReached: state.hasForked === true },
  };
}

/** A replay that goes live is cut off from providers while recording is paused. */
export async function followPause({ tabId }: SendingPage): Promise<void> {
  const replay = await replayOfTab(tabId);
  if (!replay?.goesLive) return;
  await ((await isLive(replay)) ? unblockProviders(tabId) : blockProviders(tabId, replay.origin, replay.recordedPaths));
}

/** Decides what to do with a request, and updates `replay`. */
async function decide(
  session: ReplaySession,
  replay: Replay,
  source: SendingPage,
  call: ReplayCall,
): Promise<Decision> {
  const app = replay.app && appOf(source);
  const { atOnce, fork, state } = replay;
  const live = await isLive(replay);
  session.options = {
    live,
    intervene: live && fork ? forkIntervention(session, fork.change) : undefined,
    chooseInApp: app
      ? (run, appState, request) => app.chooseReply(run, appState, request, { atOnce, goesLive: live })
      : undefined,
  };
  session.state = state;
  session.addKeys(call.keys);
  if (call.question.isOther) return session.refuse(call.question, NOT_RECORDED);
  if (!app && !replay.visits.includes(source.visit.id)) {
    replay.visits = [...replay.visits, source.visit.id].slice(-MAX_VISITS);
    session.startOverIfRepeated(call.question);
  }
  const { hasForked } = state;
  const decision = await session.decide(call.question);
  if (app && (decision.action === 'forward' || state.hasForked !== hasForked))
    app.noteChangedCall(state.appState, call.question);
  return decision;
}

function answerOf(decision: Decision, replay: Replay, live: boolean, { question, visit }: ReplayCall): ReplayAnswer {
  if (decision.action === 'forward') {
    const { url, body } = decision.request;
    return { kind: 'live', ...(decision.edited && { edited: { url, body: textOf(body) } }) };
  }
  if (decision.action === 'refuse') return toRefusal(question.url, decision.why, visit.isApp);
  const answer = toAnswer(decision.served, replay.atOnce);
  return live && answer.kind === 'reply'
    ? { ...answer, headers: { ...answer.headers, [REPLAYED_HEADER]: 'true' } }
    : answer;
}

export async function answerFromRecording(source: SendingPage, call: ReplayCall): Promise<ReplayReply> {
  const { url, method, isOther } = call.question;
  const stored = await replayFor(source);
  if (isOther && !(stored && isStoredAddress(trafficPolicy(), method, url))) {
    if (stored) await allowPost(source.tabId, url).catch(console.warn);
    return { answer: { kind: 'live' }, status: null };
  }
  const session = stored && !stored.isEnding && (await sessionOf(stored));
  if (!stored || !session) return { answer: toRefusal(url, ENDED, source.visit.isApp), status: null };
  const asked = `${source.visit.id}:${call.id}`;
  const { last, ...latest } = stored;
  const before = last?.question === asked ? last.before : latest;
  const replay: Replay = { ...structuredClone(before), last: { question: asked, before } };
  const decision = await decide(session, replay, source, call);
  const status = await statusOf(Object.assign(replay, { refusal: decision.action === 'refuse' ? decision.why : null }));
  if (decision.action !== 'refuse') {
    const served = decision.action === 'serve' ? decision.served : null;
    const ms = served && (!replay.atOnce || served.kind === 'timeout') ? served.ms : 0;
    replay.busyUntil = Math.max(replay.busyUntil, Date.now() + ms + QUIET_MS);
  }
  await saveReplay(source.tabId, replay);
  // Only the top page shows the bar, so it must be told of a frame's call.
  if (source.visit.frame) sendToTab(source.tabId, { type: 'refresh' }).catch(() => {});
  return { answer: answerOf(decision, replay, status.isLive, call), status };
}

export async function restartReplay(source: SendingPage): Promise<ReplayStatus | undefined> {
  const replay = await replayFor(source);
  if (!replay || (replay.app && !replay.fork)) return undefined;
  if (replay.savedAs && replay.state.hasForked) replay.earlierForks.push(replay.savedAs);
  Object.assign(replay, newAttempt());
  if (replay.goesLive) await breakRun(store, source.tabId, replay.origin);
  await saveReplay(source.tabId, replay);
  return statusOf(replay);
}

/**
 * Ends a replay and returns 0, or returns the milliseconds to wait before asking again. We cannot stop a site's pipeline,
 * so its calls are refused until it is quiet. Otherwise its next call would reach the provider.
 */
export async function endWhenQuiet({ tabId }: SendingPage): Promise<number> {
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
  return replay?.goesLive ? (replay.fork?.parent ?? { id: replay.runId, name: replay.title }) : undefined;
}

/** The viewer's route to the new run beside its parent. Until there is a new run, it is the replay's own page. */
export async function comparisonOf(source: SendingPage): Promise<string> {
  const replay = await replayFor(source);
  return replay?.savedAs ? `compare/${replay.runId}/${replay.savedAs}` : `replay/${source.tabId}`;
}

/** Links a live replay to the run that it is recording. It returns false if the tab has no live replay. */
export async function noteSavedRun(source: SendingPage, runId: string): Promise<boolean> {
  const replay = await replayFor(source);
  if (replay?.goesLive && replay.savedAs !== runId) await saveReplay(source.tabId, { ...replay, savedAs: runId });
  return replay?.goesLive ?? false;
}

/** The embed is kept only after every step has been replayed, because half a chat would be worse than none. */
export async function keepReplayedEmbed(source: SendingPage, embed: string): Promise<void> {
  const replay = await replayFor(source);
  if (!replay?.app?.givesEmbed) return;
  const run = await runOf(replay);
  if (run && appOf(source)?.showsResult(run, replay.state.appState)) await setEmbed(store, replay.runId, embed);
}

export async function nextCue(source: SendingPage, shown: unknown): Promise<unknown> {
  const replay = await replayFor(source);
  const run = replay && (await runOf(replay));
  if (!run || !replay.app) return undefined;
  const cue = appOf(source)?.nextCue(run, replay.state.appState, shown, replay.goesLive);
  await saveReplay(source.tabId, replay);
  return cue;
}
