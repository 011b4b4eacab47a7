import { keyMask } from '../../masking/key-mask.ts';
import { GENERAL_APP_ID } from '../../model/general-app.ts';
import { PLAIN_CALLS } from '../../model/recording.ts';
import { actionsOfDraft, addAction, type LinkedAction, runOfAction } from '../../store/live.ts';
import { breaksOfTab } from '../../store/run-breaks.ts';
import { readSetting } from '../../store/settings.ts';
import { groupBy } from '../../util/group-by.ts';
import type { EventOf, PageAction } from '../protocol/events.ts';
import { addressOf, appOf, type BackgroundRecorder, originOf, rowKeyOf, type SendingPage } from './source.ts';

/** Calls that belong to no action of an app stay in one run until there is a pause this long. */
const QUIET_MS = 10 * 60_000;

/** The tab whose work an action continues: its own, or that of a closed tab that used the same draft. */
async function openTabId(
  { statusOfTab }: BackgroundRecorder,
  source: SendingPage,
  actions: LinkedAction[],
): Promise<number> {
  const links = actions.map(({ link }) => link).sort((a, b) => b.lastAt - a.lastAt);
  const [last] = links;
  if (!last?.draftId || links.some(({ tabId }) => tabId === source.tabId)) return source.tabId;
  const status = await statusOfTab(last.tabId);
  const isGone = status === null || (status && (status.origin !== last.origin || status.id === source.visit.id));
  return isGone ? last.tabId : source.tabId;
}

/** The actions of each of this tab's runs outside the bin. The most recently used run comes first. */
function runsOfTab(actions: LinkedAction[], tabId: number): LinkedAction[][] {
  const runs = groupBy(
    actions.filter(({ run }) => run.deletedAt === undefined),
    ({ run }) => run.id,
  );
  const usedAt = (run: LinkedAction[]) => run.reduce((last, { link }) => Math.max(last, link.lastAt), 0);
  return [...runs.values()]
    .filter((run) => run.some(({ link }) => link.tabId === tabId))
    .reverse()
    .sort((a, b) => usedAt(b) - usedAt(a));
}

/**
 * Returns a function that gives the last time that "New run" was pressed before a given time. It does not apply to a
 * known app, which separates its own runs.
 */
async function lastBreaks({ store }: BackgroundRecorder, source: SendingPage): Promise<(at: number) => number> {
  const breaks = appOf(source) ? [] : await breaksOfTab(store, source.tabId, originOf(source));
  return (at) => breaks.findLast((pressedAt) => pressedAt <= at) ?? 0;
}

async function actionContinuedBy(recorder: BackgroundRecorder, source: SendingPage, action: PageAction) {
  const actions = await actionsOfDraft(recorder.store, originOf(source), action.draftId);
  const tabId = await openTabId(recorder, source, actions);
  if (action.kind !== PLAIN_CALLS)
    return appOf(source)?.actionContinuedBy(action, { actions, tabId }, runsOfTab(actions, tabId));
  const breakBefore = await lastBreaks(recorder, source);
  const unbroken = actions.filter(({ link }) => breakBefore(link.lastAt) === breakBefore(action.at));
  const last = runsOfTab(unbroken, tabId)[0]?.at(-1);
  return last && action.at - last.link.lastAt < QUIET_MS ? last : undefined;
}

/**
 * Finds the action of an event made at `at`, and the key to store it under. An action of plain calls never ends, so it
 * continues under a new key after "New run", or if its run is in the bin.
 */
export async function placeOfAction(recorder: BackgroundRecorder, source: SendingPage, seen: PageAction, at = seen.at) {
  const { store } = recorder;
  const brokenAt = (await lastBreaks(recorder, source))(at);
  const isCut = brokenAt > seen.at;
  const action = isCut ? { ...seen, at } : seen;
  let key = rowKeyOf(source, isCut ? `${action.id}@${brokenAt}` : action.id);
  let run = await runOfAction(store, key);
  while (run && action.kind === PLAIN_CALLS) {
    const next = await runOfAction(store, `${key}+`);
    if (!next && run.deletedAt === undefined) break;
    [key, run] = [`${key}+`, next];
  }
  return { action, key, isStored: run !== undefined };
}

/** An action's run is decided once, when the action is first seen. */
export async function storeAction(
  recorder: BackgroundRecorder,
  source: SendingPage,
  action: PageAction,
  key: string,
): Promise<void> {
  const { store } = recorder;
  const { kind, at, topic, draftId, chat } = action;
  const origin = originOf(source);
  const follows = (await actionContinuedBy(recorder, source, action))?.key ?? null;
  const link = { origin, draftId, tabId: source.tabId, lastAt: at };
  await addAction(
    store,
    {
      key,
      kind,
      at,
      topic,
      follows,
      link,
      screenplay: '',
      upload: null,
      order: [at, action.id],
      ...(chat && { startChat: chat.id }),
    },
    {
      page: keyMask().text(origin + addressOf(source).pathname),
      profile: appOf(source)?.appId ?? GENERAL_APP_ID,
      roleNames: (await readSetting(store, 'roleNames'))[origin] ?? {},
      parent: await recorder.parentOf?.(source),
    },
  );
}

/** The action that produced a state of the chat. A chat that continues no recorded run has none. */
export async function ownerOfChat({ store }: BackgroundRecorder, source: SendingPage, event: EventOf<'snapshot'>) {
  const { action, draftId } = event;
  const app = appOf(source);
  const draft = async () => ({ actions: await actionsOfDraft(store, originOf(source), draftId), tabId: source.tabId });
  if (action) {
    const key = rowKeyOf(source, action.id);
    const run = await runOfAction(store, key);
    if (run && (await app?.staysInRun(action, run.id, draft))) return { key, byHand: false };
  }
  const edited = app?.editedAction(event, await draft());
  return edited ? { key: edited.key, byHand: !action } : null;
}
