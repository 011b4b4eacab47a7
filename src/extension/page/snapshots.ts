import { changesChat } from '../../line-chat-maker/app.ts';
import type { PageAction } from '../protocol/events.ts';
import { watchLeaving } from '../protocol/leaving.ts';
import type { Actions } from './actions.ts';
import { draftId, element, scriptText } from './app-state.ts';
import type { EmbedTaker } from './embed.ts';
import { type Link, later, now } from './link.ts';

const SETTLE_MS = 250;

/** Reports the chat whenever it changes, by AI or by hand, so that the run ends as the user last saw it. */
export function watchChat(link: Link, actions: Actions, embeds: EmbedTaker): void {
  let seen = { draftId: draftId(), script: scriptText() };
  let due = false;
  /** An upload never makes the app busy, so its result is the next change after it. */
  let answered: PageAction | null = null;

  let justEnded: PageAction | null = null;

  function take(): void {
    const ended = justEnded;
    justEnded = null;
    due = false;
    const before = seen;
    seen = { draftId: draftId(), script: scriptText() };
    const latest = ended ?? actions.latest();
    const action =
      ended ??
      actions.running ??
      (latest?.kind === 'upload' && latest !== answered && latest.draftId === seen.draftId ? latest : null);
    const causing = action && changesChat(action.kind) ? action : null;
    // Opening another draft is no edit.
    const edited = before.draftId === seen.draftId && before.script !== seen.script;
    const isWanted = link.mode === 'record' || causing?.replayed;
    if (!isWanted || !seen.script || !(edited || (ended && causing))) return;
    answered = causing ?? answered;
    const snapshot = { type: 'snapshot', action: causing, at: now(), ...seen } as const;
    let sent = false;
    const send = (embed: string | null) => {
      sent = true;
      link.send({ ...snapshot, embed });
    };
    embeds.take().then(send);
    // The first embed waits for a style sheet. The script need not.
    later(() => sent || send(null), 0);
  }

  function schedule(): void {
    if (draftId() !== seen.draftId) seen = { draftId: draftId(), script: scriptText() };
    if (!due) later(takeIfDue, SETTLE_MS);
    due = true;
  }
  const takeIfDue = () => due && take();

  const phone = element('phone');
  if (phone)
    new MutationObserver(schedule).observe(phone, {
      subtree: true,
      childList: true,
      characterData: true,
      attributes: true,
    });
  actions.onEnd = (action) => {
    if (justEnded) take();
    justEnded = action;
    due = true;
    // In a task of its own, since the app's last one is often long already.
    later(takeIfDue, 0);
  };
  // A click may open another draft, after which this one's last edit is out of reach.
  addEventListener('click', ({ isTrusted }) => isTrusted && takeIfDue(), true);
  watchLeaving(takeIfDue);
}
