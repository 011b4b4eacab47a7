import { excerpt, plural, say, type Text } from '../../core/text.ts';
import type { Call } from '../../providers/calls.ts';
import { quoted, type Rule, wasted } from './rule.ts';
import { whatCameBack, whyNoText } from './unusable.ts';

function whyFailed(call: Call): Text {
  const { error } = call.reply;
  if (!error?.failedGeneration) return whyNoText(call) ?? say('', '');
  const [said, wrote] = [excerpt(error.message, 120), excerpt(error.failedGeneration, 80)];
  return say(
    `It was the model's mistake: the provider refused its tool call (“${said}”). It wrote: ${wrote}`,
    `這是模型的錯：供應商拒絕了它的工具呼叫（「${said}」）。它寫的是：${wrote}`,
  );
}

function adviceOn({ exchange: { state, status }, reply }: Call): Text {
  if (reply.error?.failedGeneration)
    return say(
      "Retry the call with the error shown to the model, or simplify the tool's schema.",
      '把錯誤訊息附給模型後重試，或簡化工具的 schema。',
    );
  if (state === 'failed')
    return say(
      'Check the address and the connection, and in a browser that the provider allows this origin (CORS).',
      '檢查網址與連線；在瀏覽器裡還要確認供應商允許這個來源（CORS）。',
    );
  if (status === 401 || status === 403)
    return say('Check the key, and that it may use this model.', '檢查金鑰，並確認它有權使用這個模型。');
  if (status === 402 || status === 429)
    return say(
      'Check the allowance that is left. For a rate limit, wait before retrying and send fewer tokens a minute.',
      '檢查剩餘額度。若是速率限制，請等一下再重試，並減少每分鐘送出的 token。',
    );
  if (status === 404)
    return say(
      'Check the address, and the name of the model or whatever else was asked for.',
      '檢查網址，以及模型或其他所要求項目的名稱。',
    );
  if (status === 413)
    return say('Send less: shorten the history or the prompt.', '減少送出的內容：縮短對話紀錄或提示。');
  if ((status ?? 0) >= 500 || status === 408)
    return say('Retry with a growing delay, or fall back on another model.', '以逐次拉長的間隔重試，或改用備用模型。');
  return (status ?? 0) >= 400
    ? say(
        'Correct what the error names. The same request is likely to be refused again.',
        '修正錯誤訊息指出的地方；同樣的請求很可能再被拒絕。',
      )
    : say(
        'Have the app look for an error in the body, whatever the status, and retry or change the request as it says.',
        '不論狀態碼為何，都讓應用程式檢查內容裡的錯誤，再依其說明重試或修改請求。',
      );
}

export const callFailed: Rule = {
  id: 'call-failed',
  severity: 'error',
  title: say('A call failed', '呼叫失敗'),
  find(run) {
    // The allowance check is not part of the pipeline: without it the app only hides a badge.
    const failed = run.calls.filter(
      ({ reply, exchange, endpoint }) => reply.error && exchange.state !== 'stopped' && endpoint !== 'allowance',
    );
    const alike = new Map<string, Call[]>();
    for (const call of failed) if (!alike.get(whyFailed(call).en)?.push(call)) alike.set(whyFailed(call).en, [call]);
    return [...alike.values()].flatMap((calls) =>
      calls.slice(0, 1).map((first) => ({
        what: say(
          `${plural(calls.length, 'call')} gave no usable reply.`,
          `有 ${calls.length} 次呼叫沒有得到可用的回覆。`,
        ),
        why: whyFailed(first),
        spent: { calls, isWaste: true },
        cost: wasted(calls),
        evidence: quoted(calls.flatMap(whatCameBack)),
        advice: adviceOn(first),
        calls,
      })),
    );
  },
};
