import { nextId, now } from '../../capture/clock.ts';
import { type ActionKind, PLAIN_CALLS } from '../../model/recording.ts';
import type { PageAction } from './events.ts';

/** A pause this long between plain calls starts a new action. */
const PAUSE_MS = 30_000;

export const newPageAction = (kind: ActionKind, known: Partial<PageAction>): PageAction => ({
  id: nextId(),
  kind,
  at: now(),
  draftId: '',
  topic: '',
  screenplayLines: [],
  chat: null,
  ...known,
});

/**
 * Returns a function to call for each model call. It returns the latest action if the call continues it, and otherwise
 * a new one.
 */
export function watchPauses(): (latest: PageAction | null) => PageAction | null {
  let lastCallAt = 0;
  return (latest) => {
    const continues = latest?.kind === PLAIN_CALLS && !latest.replayed && now() - lastCallAt < PAUSE_MS;
    lastCallAt = now();
    return continues ? latest : null;
  };
}
