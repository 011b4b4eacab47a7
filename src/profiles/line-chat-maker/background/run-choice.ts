// Which earlier action a new one goes on from. The app has no end signal, so its draft, topic and chat must tell.
import { type ChatMark, linesKept } from '../../../core/recording/chat-mark.ts';
import type { ActionKind } from '../../../core/recording/types.ts';

/** An action made earlier in the same draft. */
export interface EarlierAction {
  kind: ActionKind;
  link: { tabId: number; lastAt: number };
  chats?: { ids: number[]; lines: ChatMark['lines']; at: number };
  run: { id: string; topic: string; deletedAt?: number };
}

export interface NewAction {
  kind: ActionKind;
  topic: string;
  hasScreenplay: boolean;
  /** The chat as it stood when the action began. */
  chat: ChatMark | null;
}

/** The action that left this very chat. Of several, it is this tab's, then the latest. */
function makerOf<Earlier extends EarlierAction>(chat: ChatMark, actions: Earlier[], tabId: number) {
  const isOwn = ({ link }: Earlier) => Number(link.tabId === tabId);
  return actions
    .filter(({ chats }) => chats?.ids.includes(chat.id))
    .sort((a, b) => isOwn(a) - isOwn(b) || (a.chats?.at ?? 0) - (b.chats?.at ?? 0))
    .at(-1);
}

/** Failing that, the one whose chat this mostly still is: it may have been edited while nothing was recorded. */
function nearestMakerOf<Earlier extends EarlierAction>(chat: ChatMark, actions: Earlier[], tabId: number) {
  const share = ({ chats }: Earlier) =>
    chats ? linesKept(chats.lines, chat.lines) / Math.max(1, chats.lines.length, chat.lines.length) : 0;
  const near = actions.filter((action) => share(action) > 0.5).sort((a, b) => share(a) - share(b));
  return makerOf(chat, actions, tabId) ?? near.at(-1);
}

/** The action whose chat a hand edit changes. Clearing the draft or loading another chat into it is no edit. */
export function editedAction<Earlier extends EarlierAction>(
  before: ChatMark,
  after: ChatMark,
  actions: Earlier[],
  tabId: number,
): Earlier | undefined {
  const maker = makerOf(before, actions, tabId);
  const lost = before.lines.length - linesKept(before.lines, after.lines);
  if (!maker || lost <= Math.max(1, before.lines.length / 2)) return maker;
  // The app's undo brings back a chat that this run had before.
  const ofRun = actions.filter(({ run }) => run.id === maker.run.id);
  return makerOf(after, ofRun, tabId) && maker;
}

function writingContinued<Earlier extends EarlierAction>(action: NewAction, runs: Earlier[][], maker?: Earlier) {
  const hasChat = (run: Earlier[]) => run.some(({ chats }) => chats);
  const [latest = []] = runs;
  const last = latest.at(-1);
  // A reload empties the topic box.
  if (!action.topic) return !hasChat(latest) || maker?.run.id === last?.run.id ? last : undefined;
  const sameTopic = runs.find((run) => run[0]?.run.topic === action.topic && (run === latest || !hasChat(run)));
  const buildsItsScreenplay = action.kind === 'build' && action.hasScreenplay && last?.kind === 'write';
  return buildsItsScreenplay ? last : sameTopic?.at(-1);
}

/**
 * The action that a new one goes on from, or undefined where it starts a run. `actions` are the draft's, oldest
 * first. Work on a chat joins it from any tab; all else joins only `runs`, which `openTabId` made.
 */
export function actionContinuedBy<Earlier extends EarlierAction>(
  action: NewAction,
  actions: Earlier[],
  runs: Earlier[][],
  openTabId: number,
): Earlier | undefined {
  const found = action.chat ? nearestMakerOf(action.chat, actions, openTabId) : undefined;
  const maker = found?.run.deletedAt === undefined ? found : undefined;
  if (action.kind === 'write' || action.kind === 'build') return writingContinued(action, runs, maker);
  // A screenplay may have been built while nothing was recorded, or by hand.
  const unbuilt = !found && runs[0]?.every(({ kind }) => kind === 'write') ? runs[0].at(-1) : undefined;
  if (action.kind !== 'recover' && action.kind !== 'upload') return maker ?? unbuilt;
  // The app remembers only the last grid that it planned, whichever chat came after it.
  const planned = actions.findLast(({ kind }) => kind === 'pictures');
  return planned && planned.run.deletedAt === undefined ? planned : maker;
}

/** Whether the chat that an action began on is one of this run's, or the run has none yet. */
export function continuesRun(chat: ChatMark | null, runId: string, actions: EarlierAction[]): boolean {
  const own = actions.filter(({ run, chats }) => run.id === runId && chats);
  return own.length === 0 || (chat !== null && nearestMakerOf(chat, own, -1) !== undefined);
}
