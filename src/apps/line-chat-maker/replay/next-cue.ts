// Guides the user through a replay: what to fill into the page, which button to press next, and how the result compares.

import { userText } from '../../../providers/calls.ts';
import type { AppState } from '../../../replay/state.ts';
import { asDisplay } from '../../../util/json.ts';
import { excerpt, paragraph, say, type Text } from '../../../util/text.ts';
import { ACTION_NAMES } from '../analysis/action-names.ts';
import { readScript, type Script } from '../analysis/executor/script.ts';
import { ordersPicture } from '../analysis/pictures/orders.ts';
import type { AppRun } from '../analysis/run.ts';
import type { AppActionKind } from '../constants.ts';
import { replayCaveats } from './caveats.ts';
import { chatDifference, readyForApp } from './chats.ts';
import type { Cue, Shown } from './cue.ts';
import { type Plan, type Press, planOf, wasCutShort } from './plan.ts';
import { type Progress, progressOf } from './progress.ts';

/** As the app labels them. */
const BUTTONS: Record<AppActionKind, string> = {
  write: '劇本強化',
  build: '開始製作',
  'fine-tune': 'AI 修改',
  pictures: 'AI 補圖',
  regenerate: '重生',
  recover: '取回上次補圖',
  upload: '上傳格盤圖',
};

const ANOTHER_DRAFT = say(
  'This is not the replay’s draft, and an action would change it. Open the replay’s draft again, or reload.',
  '這不是重播用的草稿，執行動作會改到它。請切回重播的草稿，或重新載入頁面。',
);
const AGAIN = say(
  'That action ended sooner than in the recording, so it starts over.',
  '它比錄製時更早結束，所以從頭再來。',
);
const CUT_SHORT = say(
  'This action will stop by itself at the point where the recorded one was cut short.',
  '它會在錄製時中斷的地方自動停止。',
);
const EDITED = say(
  'The edits that were made between the recorded actions have been applied.',
  '動作之間的修改已經放入。',
);

const OWN_RESULTS = say(
  'It works on the fork’s own result. Edits that were made by hand in the recording are not applied.',
  '它會接續分支自己的結果；錄製時的手動修改不會放入。',
);
const FORK_FINISHED = say(
  'That was the last recorded action. Any further one is live too.',
  '錄到的動作都做完了。之後的動作也會實際呼叫。',
);

const sentences = (parts: (Text | false)[]): Text => {
  const said = parts.filter((part) => part !== false);
  return paragraph(said);
};

function detailOf({ kind, fields, calls, before }: Press): Text {
  const words = excerpt(fields.instruction ?? (fields.screenplay ? '' : (fields.topic ?? '')), 30);
  if (words) return say(` with “${words}”, which is filled in`, `，已填入「${words}」`);
  if (fields.screenplay) return say(' with the screenplay that is filled in', '，劇本已填入');
  const prompt = kind === 'regenerate' && calls[0] ? userText(calls[0]) : '';
  const position = (before?.script.messages ?? []).findIndex(
    ({ imgPrompt }) => imgPrompt && prompt.startsWith(asDisplay(imgPrompt).replace(/[。．.]\s*$/, '')),
  );
  return position < 0
    ? say('', '')
    : say(` on the picture in message ${position + 1}`, `（第 ${position + 1} 則訊息的圖片）`);
}

function instruction(press: Press, number: number, count: number): Text {
  const [button, detail] = [BUTTONS[press.kind], detailOf(press)];
  return say(
    `${number} of ${count}: press ${ACTION_NAMES[press.kind].en} (${button})${detail.en}.`,
    `第 ${number} 步，共 ${count} 步：請按「${button}」${detail.zh}。`,
  );
}

function verdict({ presses }: Plan, { firstDifference }: Progress): Text {
  if (firstDifference)
    return say(
      `Finished. After action ${firstDifference.number} the chat differed from the recorded one: ${firstDifference.how.en}.`,
      `重播完成。第 ${firstDifference.number} 步之後的對話和錄到的不同：${firstDifference.how.zh}。`,
    );
  const last = presses.findLast(({ kind }) => kind !== 'write')?.after;
  if (!last) return say('Finished. The recording has no chat to compare with.', '重播完成。錄製檔沒有可比對的對話。');
  return last.knowsPictures
    ? say('Finished. The chat equals the recorded one.', '重播完成。對話和錄到的相同。')
    : say(
        'Finished. The chat equals the recorded one, except for its pictures, which the recording does not have in their final form.',
        '重播完成。對話和錄到的相同；錄製檔沒有回填後的圖片，所以圖片沒有比對。',
      );
}

/** Compares the result of the last press with the recording. A press that ended early is undone, to be made again. */
function review({ presses }: Plan, progress: Progress, chat: Script): void {
  const press = presses[progress.begun - 1];
  if (!press || progress.compared === progress.begun) return;
  const hasCallsLeft = press.calls.some(
    (call) => (call.endpoint === 'chat' || ordersPicture(call)) && !progress.served.includes(call.index),
  );
  if (hasCallsLeft || progress.awaitsJob) {
    const served = progress.served.filter((index) => !press.calls.some((call) => call.index === index));
    Object.assign(progress, { served, awaitsJob: false, prepared: -1, repeated: --progress.begun });
  } else {
    const how = press.after && chatDifference(press.after, chat);
    if (how) progress.firstDifference ??= { number: progress.begun, how };
  }
  progress.compared = progress.begun;
}

/** Once a fork has left the recording, it asks for the same presses, but they work on the fork's own results. */
function nextCueInFork({ presses }: Plan, progress: Progress, { draft, isFirst }: Shown): Cue {
  const { begun, prepared, hasOwnScreenplay } = progress;
  const press = presses[begun];
  if (!press) return { lines: [FORK_FINISHED] };
  if (draft !== progress.draft && progress.draft !== undefined) return { lines: [ANOTHER_DRAFT] };
  progress.prepared = begun;
  const { screenplay: _recorded, ...others } = press.fields;
  return {
    ...((prepared !== begun || isFirst) && { fields: hasOwnScreenplay ? others : press.fields }),
    lines: [sentences([instruction(press, begun + 1, presses.length), OWN_RESULTS])],
  };
}

/** Called whenever the app is at rest. It updates `appState`. */
export function nextCue(run: AppRun, appState: AppState, shown: Shown, goesLive = false): Cue {
  const { draft, script, isFirst, isNewDraft } = shown;
  const [plan, progress, chat] = [planOf(run), progressOf(appState), readScript(script)];
  if (progress.isChanged) return nextCueInFork(plan, progress, shown);
  review(plan, progress, chat);
  if (isNewDraft) progress.draft = draft;
  const { presses } = plan;
  const { begun } = progress;
  const press = presses[begun];
  const isOwn = draft === progress.draft;
  const isDue = progress.prepared !== begun || (press !== undefined && !isOwn && isFirst);
  // A write leaves the chat alone, so the first one is already shown the chat that the build will find.
  const wanted = press ? (begun === 0 ? presses.find(({ kind }) => kind !== 'write') : press)?.before : plan.final;
  const differs = isDue && wanted && chatDifference(wanted, chat) !== null;
  const isPut = isDue && wanted && (differs || isNewDraft);
  if (isDue && !isOwn && isNewDraft === undefined && (press || isPut)) return { needsDraft: true, lines: [] };
  progress.prepared = begun;

  const lastResult = presses.slice(0, begun).findLast(({ after }) => after)?.after;
  const wasEdited = isOwn && wanted && lastResult && chatDifference(lastResult, wanted.script) !== null;
  // After the last press, a different chat is left for the user to see, unless a recorded edit must be applied.
  const put = isPut &&
    isOwn &&
    (press || wasEdited) && { chat: readyForApp(wanted.script, chat, begun > 0 && !isNewDraft) };
  if (!press) return { ...put, lines: [sentences([verdict(plan, progress), Boolean(wasEdited) && EDITED])] };
  if (!isOwn && !isDue && progress.draft !== undefined) return { lines: [ANOTHER_DRAFT] };
  const asked = sentences([
    instruction(press, begun + 1, presses.length),
    progress.repeated === begun && AGAIN,
    Boolean(wasEdited) && EDITED,
    wasCutShort(run, press) && CUT_SHORT,
  ]);
  return {
    ...put,
    // A reload empties the boxes.
    ...((isDue || isFirst) && { fields: press.fields }),
    lines: [asked, ...(begun === 0 ? replayCaveats(run, goesLive) : [])],
  };
}
