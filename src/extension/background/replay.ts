import type { Served } from '../../analysis/replay.ts';
import { type Difference, requestDifferences } from '../../analysis/request-diff.ts';
import type { Run } from '../../analysis/run.ts';
import { toBase64 } from '../../core/bytes.ts';
import { newExchange } from '../../core/recording/types.ts';
import { keyMask } from '../../core/redact/keys.ts';
import { say } from '../../core/text.ts';
import { readRun } from '../../profiles/index.ts';
import { readCall } from '../../providers/calls.ts';
import { loadRecording } from '../../store/load.ts';
import { setEmbed } from '../../store/results.ts';
import { getRunRow } from '../../store/runs.ts';
import { store } from '../../store/shared.ts';
import type { ReplayAnswer, ReplayQuestion } from '../protocol/channel.ts';
import type { ReplayReply, ReplayStatus } from '../protocol/messages.ts';
import { type Replay, replayOfTab, saveReplay } from '../protocol/replays.ts';
import { appOf, originOf, type SendingPage } from './source.ts';

const MAX_DIFFERENCES = 200;
const MAX_DIFFERENCE_LENGTH = 4000;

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
  return replay?.origin === originOf(source) && source.visit.isApp ? replay : undefined;
}

export const statusOf = ({ title, served, differing, refusal }: Replay): ReplayStatus => ({
  title,
  served,
  differing,
  refusal,
});

function noteDifferences(replay: Replay, call: number, differences: Difference[]): void {
  if (differences.length > 0) replay.differing++;
  for (const difference of differences) {
    const [removed, added] = [
      difference.removed.slice(0, MAX_DIFFERENCE_LENGTH),
      difference.added.slice(0, MAX_DIFFERENCE_LENGTH),
    ];
    const isKnown = replay.differences.some((known) => known.removed === removed && known.added === added);
    if (!isKnown && replay.differences.length < MAX_DIFFERENCES) replay.differences.push({ call, removed, added });
  }
}

function toAnswer(served: Served, atOnce: boolean): ReplayAnswer {
  if (served.kind === 'refusal') return served;
  const ms = atOnce ? 0 : served.ms;
  if (served.kind === 'network-failure') return { ...served, ms };
  const { body } = served;
  return { ...served, ms, body: typeof body === 'string' ? body : toBase64(body), isBase64: typeof body !== 'string' };
}

export async function answerFromRecording(
  source: SendingPage,
  { url, method, body }: ReplayQuestion,
  keys: string[],
): Promise<ReplayReply> {
  const replay = await replayFor(source);
  const run = replay && (await runOf(replay));
  const app = appOf(source);
  if (!replay || !run || !app)
    return {
      answer: {
        kind: 'refusal',
        why: say('it has ended, or its run was deleted.', '重播已結束，或它的跑程已被刪除。'),
      },
      status: null,
    };
  const request = readCall(newExchange({ url, method, req: keyMask(keys).text(body) }), -1);
  const { served, recorded } = app.replayTurn(run, replay.cursor, request, replay.atOnce);
  if (recorded) noteDifferences(replay, recorded.index, requestDifferences(recorded, request));
  if (served.kind !== 'refusal') replay.served++;
  replay.refusal = served.kind === 'refusal' ? served.why : null;
  await saveReplay(source.tabId, replay);
  return { answer: toAnswer(served, replay.atOnce), status: statusOf(replay) };
}

/** Half a chat would be worse than no embed, so it is taken only once every step has been replayed. */
export async function keepReplayedEmbed(source: SendingPage, embed: string): Promise<void> {
  const replay = await replayFor(source);
  const run = replay?.givesEmbed ? await runOf(replay) : null;
  if (replay && run && appOf(source)?.showsResult(run, replay.cursor)) await setEmbed(store, replay.runId, embed);
}
