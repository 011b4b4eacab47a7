// Decides which earlier action a new one continues. The app never signals the end of a run, so this goes by the chat or
// the screenplay that the action was given. The topic box counts last, since the app keeps it when another draft is
// opened.
import { type ChatMark, linesKept } from '../../../../model/chat-fingerprint.ts';
import type { ActionKind } from '../../../../model/recording.ts';
import { markOfScreenplay } from '../screenplay-fingerprint.ts';

/** An action made earlier in the same draft. */
export interface EarlierAction {
  kind: ActionKind;
  topic: string;
  screenplay: string;
  /** The id of the chat as it stood when the action began. */
  startChat?: number;
  link: { tabId: number; lastAt: number };
  chats?: { ids: number[]; lines: ChatMark['lines']; at: number };
  run: { id: string; topic: string; deletedAt?: number };
}

export interface NewAction {
  kind: ActionKind;
  topic: string;
  /** The screenplay as it stood when the action began, line by line. */
  screenplayLines: number[];
  /** The chat as it stood when the action began. */
  chat: ChatMark | null;
}

/** The action that produced exactly this chat. Of several, this tab's is preferred, and then the latest. */
function makerOf<Earlier extends EarlierAction>(chat: ChatMark, actions: Earlier[], tabId: number) {
  const isOwn = ({ link }: Earlier) => Number(link.tabId === tabId);
  return actions
    .filter(({ chats }) => chats?.ids.includes(chat.id))
    .sort((a, b) => isOwn(a) - isOwn(b) || (a.chats?.at ?? 0) - (b.chats?.at ?? 0))
    .at(-1);
}

/** Whether `after` is an edit of `before`. Clearing the draft, or loading another chat into it, is not an edit. */
const isEdit = (before: number[], after: number[]): boolean =>
  before.length - linesKept(before, after) <= Math.max(1, before.length / 2);

/** The action whose lines `lines` are an edit of. Of several it is the closest, then the latest. */
function closestTo<Earlier>(lines: number[], actions: Earlier[], linesOf: (action: Earlier) => number[]) {
  const near = actions.flatMap((action) => {
    const own = linesOf(action);
    const share = linesKept(own, lines) / Math.max(1, own.length, lines.length);
    return share > 0 && isEdit(own, lines) ? { action, share } : [];
  });
  return near.sort((a, b) => a.share - b.share).at(-1)?.action;
}

/** The action that produced this chat, or the chat that it was edited from while nothing was being recorded. */
const nearestMakerOf = <Earlier extends EarlierAction>(chat: ChatMark, actions: Earlier[], tabId: number) =>
  makerOf(chat, actions, tabId) ?? closestTo(chat.lines, actions, ({ chats }) => chats?.lines ?? []);

/** The action whose chat a hand edit changes. */
export function editedAction<Earlier extends EarlierAction>(
  before: ChatMark,
  after: ChatMark,
  actions: Earlier[],
  tabId: number,
): Earlier | undefined {
  const maker = nearestMakerOf(before, actions, tabId);
  if (!maker || isEdit(before.lines, after.lines)) return maker;
  // The app's undo brings back a chat that this run had before.
  const ofRun = actions.filter(({ run }) => run.id === maker.run.id);
  return makerOf(after, ofRun, tabId) && maker;
}

const hasChat = (run: EarlierAction[]) => run.some(({ chats }) => chats);

/** The action that wrote or built this screenplay. This tab's own runs come first. */
function holderOfScreenplay<Earlier extends EarlierAction>(lines: number[], actions: Earlier[], runs: Earlier[][]) {
  const among = (earlier: Earlier[]) => closestTo(lines, earlier, ({ screenplay }) => markOfScreenplay(screenplay));
  return among(runs.toReversed().flat()) ?? among(actions.filter(({ run }) => run.deletedAt === undefined));
}

/** The action that a write or a build continues, if its screenplay was never recorded. */
function writingContinued<Earlier extends EarlierAction>(action: NewAction, runs: Earlier[][], maker?: Earlier) {
  const [latest = []] = runs;
  const last = latest.at(-1);
  // A reload empties the topic box.
  if (!action.topic) return !hasChat(latest) || maker?.run.id === last?.run.id ? last : undefined;
  const sameTopic = runs.find((run) => run[0]?.run.topic === action.topic && (run === latest || !hasChat(run)));
  const buildsWhatWasWritten = last?.kind === 'write' && action.screenplayLines.length > 0;
  const triesAgain = last?.topic === action.topic && !hasChat(latest);
  return action.kind === 'build' && (buildsWhatWasWritten || triesAgain) ? last : sameTopic?.at(-1);
}

/**
 * The action that a new one continues, or undefined if it starts a run. `actions` are the draft's, oldest first. Work
 * on a chat or a screenplay can join its run from any tab. Other work joins only `runs`, which are those of the tab
 * `openTabId`.
 */
export function actionContinuedBy<Earlier extends EarlierAction>(
  action: NewAction,
  actions: Earlier[],
  runs: Earlier[][],
  openTabId: number,
): Earlier | undefined {
  const found = action.chat ? nearestMakerOf(action.chat, actions, openTabId) : undefined;
  const maker = found?.run.deletedAt === undefined ? found : undefined;
  if (action.kind === 'write' || action.kind === 'build') {
    // A write with a topic is about that topic, whatever screenplay the draft still holds.
    const usesScreenplay = action.kind === 'build' || !action.topic;
    const holder = usesScreenplay ? holderOfScreenplay(action.screenplayLines, actions, runs) : undefined;
    return holder ?? writingContinued(action, runs, maker);
  }
  // A screenplay may have been built while nothing was recorded, or by hand, and a fine-tune may have made nothing.
  const awaitsChat = ({ kind, startChat }: Earlier) =>
    kind === 'write' || (kind === 'fine-tune' && startChat === action.chat?.id);
  const unbuilt = !found && runs[0]?.every(awaitsChat) ? runs[0].at(-1) : undefined;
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
