import { later, nextId, now } from '../../../../capture/clock.ts';
import type { PageAction } from '../../../../extension/protocol/events.ts';
import type { PageLink } from '../../../../extension/protocol/hooks.ts';
import { watchLeaving } from '../../../../extension/protocol/leaving.ts';
import { changesChat } from '../../constants.ts';
import type { Actions } from './actions.ts';
import { chatMark, draftId, element, scriptText } from './app-state.ts';
import type { EmbedTaker } from './embed.ts';

const SETTLE_MS = 250;

/** Reports the chat whenever it changes, by AI or by hand, so that the run ends as the user last saw it. */
export function watchChat(link: PageLink, actions: Actions, embeds: EmbedTaker): void {
  let seen = { draftId: draftId(), script: scriptText() };
  let due = false;
  /** An upload never makes the app busy, so its result is the next change after it. */
  let answered: PageAction | null = null;

  /** The action during which the app last drew the chat. */
  let drew: PageAction | null = null;
  let justEnded: PageAction | null = null;

  function take(isUrgent = false): void {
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
    const isWanted = link.isRecording || causing?.replayed;
    // If the executor failed before it wrote anything, the chat on screen is an older one, and not this action's
    // result.
    const concludes = ended && causing && (ended === drew || !['build', 'fine-tune'].includes(ended.kind));
    if (!isWanted || !seen.script || !(edited || concludes)) return;
    answered = causing ?? answered;
    const marks = { before: chatMark(before.script), chat: chatMark(seen.script) };
    const snapshot = { type: 'snapshot', id: nextId(), action: causing, at: now(), ...marks, ...seen } as const;
    let sent = false;
    const send = (embed: string | null) => {
      sent = true;
      link.send({ ...snapshot, embed });
    };
    link.expect(embeds.take().then(send));
    // The first HTML export must wait for a style sheet, so an urgent snapshot is sent without it.
    if (isUrgent) send(null);
    else later(() => sent || send(null), 0);
  }

  function schedule(): void {
    drew = actions.running ?? justEnded;
    link.showDraft(draftId());
    if (draftId() !== seen.draftId) seen = { draftId: draftId(), script: scriptText() };
    if (!due) later(takeIfDue, SETTLE_MS);
    due = true;
  }
  const takeIfDue = () => due && take();

  link.showDraft(draftId());
  const phone = element('phone');
  const observer = new MutationObserver(schedule);
  if (phone) observer.observe(phone, { subtree: true, childList: true, characterData: true, attributes: true });
  // The new action finds its run by this chat, so the chat must be stored first.
  actions.beforeBegin = () => {
    if (observer.takeRecords().length > 0) schedule();
    if (due) take(true);
  };
  actions.onEnd = (action) => {
    if (justEnded) take();
    justEnded = action;
    due = true;
    // This runs in its own task, since the app's last task is often long already.
    later(takeIfDue, 0);
  };
  // A click may open another draft, after which this one's last edit is out of reach.
  addEventListener('click', ({ isTrusted }) => isTrusted && takeIfDue(), true);
  watchLeaving(takeIfDue);
  link.onHurry = takeIfDue;
}
