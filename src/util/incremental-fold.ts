import type { Steps } from './time-slicing.ts';
import { UndoLog } from './undo-log.ts';

/** Works through a list, one item at a time. */
export interface Fold<Item, Result> {
  add(item: Item): void;
  /** Later items must not change what this gave. */
  result(): Result;
}

/** A change further from the end than this starts the fold again. */
const UNDOABLE_ITEMS = 200;

/**
 * Folds a list that grows and changes near its end, as a live run's calls do. Each time it takes back the items that
 * have changed, and goes on from there. `begin` makes a fold that changes its state only through the log.
 */
export function incrementalFold<Item, Result>(
  begin: (log: UndoLog) => Fold<Item, Result>,
  isSame: (item: Item, earlier: Item) => boolean,
): (items: Item[]) => Steps<Result> {
  const fresh = (log = new UndoLog()) => ({ log, fold: begin(log), done: [] as Item[], undos: [] as (() => void)[] });
  let kept: ReturnType<typeof fresh> | null = null;
  let isRepeated = false;

  function rewoundTo(items: Item[]): ReturnType<typeof fresh> {
    if (!kept) return fresh();
    const { done, undos } = kept;
    const changedAt = done.findIndex((earlier, at) => at >= items.length || !isSame(items[at] as Item, earlier));
    if (changedAt < 0) return kept;
    if (done.length - changedAt > undos.length) return fresh();
    for (; done.length > changedAt; done.pop()) undos.pop()?.();
    return kept;
  }

  return function* (items) {
    const progress = rewoundTo(items);
    const { log, fold, done, undos } = progress;
    // Most lists are read once, so the first reading keeps nothing. Neither does one that fails or is given up.
    const isKept = isRepeated;
    [kept, isRepeated] = [null, true];
    for (const item of items.slice(done.length)) {
      const isUndoable = isKept && items.length - done.length <= UNDOABLE_ITEMS;
      if (isUndoable && undos.push(log.checkpoint()) > UNDOABLE_ITEMS) undos.shift();
      fold.add(item);
      yield void done.push(item);
    }
    if (isKept) kept = progress;
    return fold.result();
  };
}
