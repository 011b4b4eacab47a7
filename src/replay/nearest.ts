// Finds the unused recorded call that is most like a request.

import { memoize } from '../util/memoize.ts';
import { similarity } from '../util/similarity.ts';
import { changedParts, memoizePairs, type Part } from './parts.ts';
import { best, type Progress, queuesBy, unusedIn } from './progress.ts';

export interface Candidate {
  index: number;
  readonly parts: Part[];
}

/** The shortlist takes this many of the next unused calls. */
const MAX_NEXT = 4;
/** It also takes this many calls that share a rare part or rare words with the request. */
const MAX_RELATED = 24;
const LONGEST_THREAD = 2000;
/** Of a longer part, such as a picture, only the two ends are read. */
const LONGEST_READ = 200_000;
const WORD = /\p{sc=Han}|(?:(?!\p{sc=Han})[\p{L}\p{N}_]){1,64}/gu;

function hash(word: string, seed: number): number {
  let value = seed;
  for (let at = 0; at < word.length; at++) value = Math.imul(value ^ word.charCodeAt(at), 16_777_619);
  return value >> 1;
}

/** Hashes each word and each pair of adjacent words. The pairs tell "A beats B" from "B beats A". */
const featuresOf = memoize(({ json }: Part) => {
  const text = json.length > LONGEST_READ ? json.slice(0, LONGEST_READ / 2) + json.slice(-LONGEST_READ / 2) : json;
  const features = new Set<number>();
  let previous = 0;
  for (const word of text.replace(/\\[nrt]/g, ' ').match(WORD) ?? []) {
    const own = hash(word, 1);
    features.add(own).add(hash(word, previous));
    previous = own;
  }
  return Int32Array.from(features);
});

const pairLikeness = memoizePairs<number>();

/** Counts the parts in which two requests differ. A part that is similar to its counterpart counts for less than one. */
function distance(was: Part[], is: Part[]): number {
  const alike = (a: Part, b: Part) =>
    pairLikeness(a, b, () => similarity(new Set(featuresOf(a)), new Set(featuresOf(b))));
  return changedParts(was, is).reduce((total, [a, b]) => total + 1.001 - (a && b ? alike(a, b) : 0), 0);
}

const callsByPart = memoize((queue: Candidate[]) => queuesBy(queue, ({ parts }) => parts));

/** Indexes parts by their features. A part that every call has is left out, since it identifies none. */
const partsByFeature = memoize((queue: Candidate[]) =>
  queuesBy(
    [...callsByPart(queue)].flatMap(([part, calls]) => (calls.length < queue.length ? [part] : [])),
    featuresOf,
  ),
);

/** Given a part that no recorded call has, this finds the recorded parts that share its rarest features. */
const similarPartsIn = memoize((queue: Candidate[]) =>
  memoize((part: Part) =>
    [...featuresOf(part)]
      .flatMap((feature) => [partsByFeature(queue).get(feature) ?? []])
      .filter(({ length }) => length > 0 && length <= MAX_RELATED)
      .sort((a, b) => a.length - b.length)
      .slice(0, MAX_RELATED * 4)
      .flat(),
  ),
);

/** Picks the few calls that are worth scoring, in recorded order. It uses indexes, so a long queue is not scanned. */
function shortlist<Call extends Candidate>(progress: Progress, queue: Call[], parts: Part[]): Call[] {
  const next = unusedIn(progress, queue, MAX_NEXT + 1);
  if (next.length <= MAX_NEXT) return next;
  const byPart = callsByPart(queue) as Map<Part, Call[]>;
  const related = new Set(parts.flatMap((part) => (byPart.has(part) ? part : similarPartsIn(queue)(part))));
  const rarestFirst = [...related]
    .map((part) => byPart.get(part) ?? [])
    .filter((calls) => unusedIn(progress, calls, 1).length > 0)
    .sort((a, b) => a.length - b.length);
  // The steps of one conversation share their parts, and are told apart by how many they have.
  const isSameStep = (call: Call) => call.parts.length === parts.length && !progress.uses[call.index];
  const sharing = new Set([
    ...rarestFirst.slice(0, MAX_NEXT).flatMap((calls) => calls.slice(0, LONGEST_THREAD).find(isSameStep) ?? []),
    ...rarestFirst.flatMap((calls) => unusedIn(progress, calls, 1)),
  ]);
  return [...new Set([...next, ...[...sharing].slice(0, MAX_RELATED)])].sort((a, b) => a.index - b.index);
}

export function nearestCall<Call extends Candidate>(
  progress: Progress,
  queue: Call[],
  parts: Part[],
  accepts: (call: Call) => boolean = () => true,
): Call | undefined {
  return best(shortlist(progress, queue, parts).filter(accepts), (call) => -distance(call.parts, parts));
}
