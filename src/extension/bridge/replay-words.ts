import { excerpt, say, type Text } from '../../util/text.ts';
import type { ReplayStatus } from '../protocol/messages.ts';

/** What the bar says. It begins with “LIVE” only if the replay can cost money. */
export function wordsFor(status: ReplayStatus): Text {
  const { title, served, sentLive, refusal, isLive, isEnding, isApp, fork } = status;
  if (isEnding)
    return say(
      'Ending the replay. Model calls are refused until the page has stopped.',
      '正在結束重播。網頁停下來之前，模型呼叫都會被拒絕。',
    );
  const name = excerpt(title, 24);
  const refused = refusal ? say(` A call was refused: ${refusal.en}`, `有呼叫被拒絕：${refusal.zh}`) : say('', '');
  if (isLive && fork) {
    const from = isApp ? say(`from call ${fork.call} on, `, `從呼叫 ${fork.call} 起，`) : say('', '');
    const ahead = fork.isReached
      ? say('', '')
      : say(` Call ${fork.call} has not been made yet.`, `還沒有進行到呼叫 ${fork.call}。`);
    return say(
      `LIVE FORK of “${name}”: ${from.en}calls that differ from the recording reach the provider and can cost money. Replayed: ${served}. Live: ${sentLive}.${ahead.en}${refused.en}`,
      `實際呼叫中：這是「${name}」的分支，${from.zh}與錄製檔不同的請求會送到供應商，可能產生費用。已重播 ${served} 次，實際呼叫 ${sentLive} 次。${ahead.zh}${refused.zh}`,
    );
  }
  if (isLive)
    return say(
      `LIVE where it differs from “${name}”: such calls reach the provider and can cost money. Replayed: ${served}. Live: ${sentLive}.${refused.en}`,
      `實際呼叫中：與「${name}」不同的請求會送到供應商，可能產生費用。已重播 ${served} 次，實際呼叫 ${sentLive} 次。${refused.zh}`,
    );
  // A site's own server may still call a model, so only an app gets the stronger promise.
  const promise = isApp
    ? say('No AI is called.', '不會呼叫 AI')
    : say('Model calls are answered from the recording.', '模型呼叫由錄製檔回應');
  return say(
    `REPLAY of “${name}”. ${promise.en} Replies given: ${served}.${refused.en}`,
    `正在重播「${name}」，${promise.zh}。已給出 ${served} 則回覆。${refused.zh}`,
  );
}
