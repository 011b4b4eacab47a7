// A page's tour: the notes of its runs, one run after another. A stop's number is its address.

import { readRun } from '../../src/apps/index.ts';
import type { ShowcaseRun } from '../../src/export/showcase/pack.ts';
import { writtenNotes } from '../../src/model/notes.ts';
import { viewsOf } from '../apps/index.ts';
import type { ShownRun } from '../run/context.ts';
import { t } from '../shared/language.ts';
import { href } from '../shared/router.ts';

export interface Stop {
  /** Counted from 1 over the whole page. */
  number: number;
  /** The run's id on this page. */
  id: string;
  item: ShowcaseRun;
  /** Its place among that run's notes. */
  position: number;
  text: string;
}

export const stopsOf = (runs: ShowcaseRun[]): Stop[] =>
  runs
    .flatMap((item, at) =>
      writtenNotes(item.recording).map(({ text }, position) => ({ id: String(at + 1), item, position, text })),
    )
    .map((stop, at) => ({ ...stop, number: at + 1 }));

/** Before the first stop is the start, and after the last is the end. */
export const tourHref = (number: number, total: number): string =>
  number < 1 ? href('tour') : href('tour', number > total ? 'end' : number);

export const stopLabel = (number: number, total: number): string =>
  t(`${number} of ${total}`, `第 ${number} 站，共 ${total} 站`);

const read = new WeakMap<ShowcaseRun, ShownRun>();

/** A run is read when it is first shown, and only once. */
export function shownRunOf(id: string, item: ShowcaseRun): ShownRun {
  const known = read.get(item);
  if (known) return known;
  const run = readRun(item.recording, item.checks);
  const shown = { id, run, views: viewsOf(run), embed: () => item.embed };
  read.set(item, shown);
  return shown;
}
