import { keyMask } from '../../core/redact/keys.ts';
import { actionContinuedBy, continuesRun, editedAction } from '../../profiles/line-chat-maker/run-choice.ts';
import { actionsOfDraft, addAction, type LinkedAction, runOfAction } from '../../store/live.ts';
import { readSetting } from '../../store/settings.ts';
import type { EventOf, PageAction } from '../protocol/events.ts';
import { keyOf, originOf, type Recorder, type SendingPage } from './source.ts';

/** A tab goes on with its own work in a draft, or takes over that of a tab which has gone. */
async function openTabId({ statusOfTab }: Recorder, source: SendingPage, actions: LinkedAction[]): Promise<number> {
  const links = actions.map(({ link }) => link).sort((a, b) => b.lastAt - a.lastAt);
  const [last] = links;
  if (!last?.draftId || links.some(({ tabId }) => tabId === source.tabId)) return source.tabId;
  const status = await statusOfTab(last.tabId);
  const isGone = status === null || (status && (status.origin !== last.origin || status.id === source.visit.id));
  return isGone ? last.tabId : source.tabId;
}

/**
 * The key under which an action is stored, or is to be. Plain calls have no end, so where their run is in the bin
 * they go on under a new key rather than follow it there.
 */
export async function placeOfAction({ store }: Recorder, source: SendingPage, action: PageAction) {
  let key = keyOf(source, action.id);
  let run = await runOfAction(store, key);
  while (run && action.kind === 'calls') {
    const next = await runOfAction(store, `${key}+`);
    if (!next && run.deletedAt === undefined) break;
    [key, run] = [`${key}+`, next];
  }
  return { key, isStored: run !== undefined };
}

/** An action's run is decided once, when the action is first seen. */
export async function storeAction(
  recorder: Recorder,
  source: SendingPage,
  action: PageAction,
  key: string,
): Promise<void> {
  const { store } = recorder;
  const { kind, at, topic, draftId } = action;
  const origin = originOf(source);
  const earlier = await actionsOfDraft(store, origin, draftId);
  const follows = actionContinuedBy(action, earlier, await openTabId(recorder, source, earlier))?.key ?? null;
  const link = { origin, draftId, tabId: source.tabId, lastAt: at };
  await addAction(
    store,
    { key, kind, at, topic, follows, link, screenplay: '', upload: null, order: [at, action.id] },
    {
      page: keyMask().text(origin + new URL(source.url).pathname),
      roleNames: (await readSetting(store, 'roleNames'))[origin] ?? {},
    },
  );
}

/** The action that a state of the chat is a result of. A chat that continues no run has none. */
export async function ownerOfChat({ store }: Recorder, source: SendingPage, event: EventOf<'snapshot'>) {
  const { action, before, chat, draftId } = event;
  const earlier = () => actionsOfDraft(store, originOf(source), draftId);
  if (action) {
    const key = keyOf(source, action.id);
    const run = await runOfAction(store, key);
    // These two join the run that planned the grid, whose chat may be long gone from the draft.
    const mayStray = action.kind === 'recover' || action.kind === 'upload';
    if (run && (!mayStray || continuesRun(action.chat, run.id, await earlier()))) return { key, byHand: false };
  }
  const edited = before && chat && editedAction(before, chat, await earlier(), source.tabId);
  return edited ? { key: edited.key, byHand: !action } : null;
}
