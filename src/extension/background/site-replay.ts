// Replay on a site that has no profile, with the command line's matcher.

import type { Run } from '../../analysis/run.ts';
import { type Match, matchRequest } from '../../replay/match.ts';
import { newProgress, type Progress } from '../../replay/progress.ts';
import { isPaused } from '../../store/pauses.ts';
import { breakRun } from '../../store/run-breaks.ts';
import { store } from '../../store/shared.ts';
import { REPLAYED_HEADER, type ReplayQuestion } from '../protocol/channel.ts';
import { newTally, type Replay } from '../protocol/replays.ts';
import type { SendingPage } from './source.ts';

const MAX_VISITS = 100;

/** Nothing is paid for that could not be saved. */
export const isLive = async ({ goesLive }: Replay): Promise<boolean> => goesLive && !(await isPaused(store));

export async function startOver(tabId: number, replay: Replay): Promise<void> {
  Object.assign(replay, newTally());
  if (replay.goesLive) await breakRun(store, tabId, replay.origin);
}

/** A page that was loaded anew goes on with the pipeline, or begins it again. Its first call tells which. */
function beginsAgain(run: Run, { progress }: Replay, question: ReplayQuestion): boolean {
  const fits = (tried: Progress) => matchRequest(run, tried, question).kind === 'same';
  return !fits(structuredClone(progress)) && fits(newProgress());
}

export async function matchOnSite(
  run: Run,
  replay: Replay,
  source: SendingPage,
  question: ReplayQuestion,
): Promise<Match> {
  if (!replay.visits.includes(source.visit.id)) {
    replay.visits = [...replay.visits, source.visit.id].slice(-MAX_VISITS);
    if (beginsAgain(run, replay, question)) replay.progress = newProgress();
  }
  const live = await isLive(replay);
  const match = matchRequest(run, replay.progress, question, { live });
  const { served } = match;
  if (!live || served?.kind !== 'reply') return match;
  return { ...match, served: { ...served, headers: { ...served.headers, [REPLAYED_HEADER]: 'true' } } };
}
