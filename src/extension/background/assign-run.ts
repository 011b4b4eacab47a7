import { keyMask } from '../../core/redact/keys.ts';
import { runContinuedBy } from '../../line-chat-maker/run-choice.ts';
import { addAction, type LiveRow, runOfAction, runsOfDraft } from '../../store/live.ts';
import { readSetting } from '../../store/settings.ts';
import { store } from '../../store/shared.ts';
import type { PageAction } from '../protocol/events.ts';
import { statusOfTab } from '../protocol/tabs.ts';
import { keyOf, originOf, type Source } from './source.ts';

/** A tab may add to its own runs of a draft, or take over those whose tab has gone. */
export async function runsOpenTo(source: Source, draftId: string): Promise<LiveRow[]> {
  const origin = originOf(source);
  const rows = await runsOfDraft(store, origin, draftId);
  const own = rows.filter(({ live }) => live.tabId === source.tabId);
  const owner = rows[0]?.live.tabId;
  if (own.length > 0 || owner === undefined || !draftId) return own;
  const status = await statusOfTab(owner);
  const ownerIsGone =
    status === null || (status !== undefined && (status.origin !== origin || status.id === source.visit.id));
  return ownerIsGone ? rows.filter(({ live }) => live.tabId === owner) : [];
}

/** The run that an action belongs to, decided when the action is first seen. */
export async function runFor(source: Source, action: PageAction): Promise<string> {
  const key = keyOf(source, action.id);
  const known = await runOfAction(store, key);
  if (known) return known;
  const open = (await runsOpenTo(source, action.draftId)).map(({ id, topic, live }) => ({ id, topic, ...live }));
  const runId = runContinuedBy(action, open)?.id ?? crypto.randomUUID().replaceAll('-', '');
  const { kind, at, topic, draftId } = action;
  const origin = originOf(source);
  await addAction(
    store,
    { runId, key, kind, at, topic, screenplay: '', upload: null, order: [at, action.id] },
    { origin, draftId, tabId: source.tabId },
    {
      page: keyMask().text(origin + new URL(source.url).pathname),
      roleNames: (await readSetting(store, 'roleNames'))[origin] ?? {},
    },
  );
  return runId;
}
