// The site shows one sequence: a write, its reviews and rewrites, a build, and one order of pictures. This picks the
// calls that led to the final chat.

import type { Call } from '../../../model/call.ts';
import { callsOfRole } from '../../../model/run.ts';
import { answered } from '../../../providers/calls.ts';
import { screenplayGivenTo } from '../analysis/executor/steps.ts';
import { type Batch, mainBatch } from '../analysis/pictures/orders.ts';
import type { AppRun } from '../analysis/run.ts';
import type { Writing } from '../analysis/writing/drafts.ts';

export interface History {
  screenplay: string;
  /** The writer's and the critic's calls, in order. */
  rounds: Call[];
  batch: Batch | null;
  /** The batch's art director, where it replied. */
  art: Call | null;
  /** The calls to those three roles that the site cannot show correctly. */
  leftOut: Call[];
}

const startOf = (writing?: Writing) => writing?.drafts[0]?.call.index ?? Infinity;

/** The write that the chat was built from. One that came after the last build never reached the chat. */
function writingBehindChat({ writings, steps, recording }: AppRun) {
  const build = steps.findLast(({ call }) => screenplayGivenTo(call))?.call;
  const earlier = writings.filter((writing) => !build || startOf(writing) < build.index);
  const screenplay = (build && earlier.length < writings.length && screenplayGivenTo(build)) || recording.outputText;
  const writing =
    earlier.findLast(({ adopted }) => adopted?.text === screenplay.trim()) ??
    earlier.findLast(({ adopted }) => adopted) ??
    earlier.findLast(({ drafts }) => drafts.some(({ call }) => answered(call)));
  return { screenplay, writing };
}

export function historyOf(run: AppRun): History {
  const { screenplay, writing } = writingBehindChat(run);
  const [from, to] = writing
    ? [startOf(writing), startOf(run.writings[run.writings.indexOf(writing) + 1])]
    : [0, startOf(run.writings[0])];
  const [drafts, reviews] = [callsOfRole(run, 'writer'), callsOfRole(run, 'critic')];
  // The site presents a review with no verdict as one that the app skipped. That is untrue of a review that a reload
  // cut off.
  const ended = reviews.filter(({ exchange }) => !['pending', 'interrupted'].includes(exchange.state));
  const rounds = [...drafts.filter(answered), ...ended]
    .filter(({ index }) => index >= from && index < to)
    .sort((a, b) => a.index - b.index);

  const begun = run.pictures.batches.filter(({ art, picture }) => picture || !art || answered(art));
  const batch = mainBatch({ ...run.pictures, batches: begun }) ?? mainBatch(run.pictures);
  const art = batch?.art && answered(batch.art) ? batch.art : null;
  const leftOut = [...drafts, ...reviews, ...callsOfRole(run, 'art')].filter(
    (call) => call !== art && !rounds.includes(call),
  );
  return { screenplay, rounds, batch, art, leftOut };
}
