import type { Call } from '../../model/call.ts';
import type { Run } from '../../model/run.ts';
import { answered } from '../../providers/calls.ts';
import { textOf } from '../../util/bytes.ts';
import { excerpt, plural, say, type Text } from '../../util/text.ts';
import { type Fault, type Rule, toEvidence, wastedText } from './rule.ts';
import { groupFaults } from './shared/group-faults.ts';
import { replyEvidence, whyNoText } from './shared/unusable-reply.ts';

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

/** The failures that SDKs retry by themselves. */
const isTransient = ({ exchange: { state, status } }: Call) =>
  state === 'failed' || status === 408 || status === 409 || status === 429 || (status ?? 0) >= 500;

/** The calls that were sent again, within the same action of the user's, until one was answered. */
function retriedWithSuccess({ threads, calls }: Run): Set<Call> {
  const retried = new Set<Call>();
  const follow = (call: Call, retry: Call | undefined) => {
    if (retry && retry.exchange.action === call.exchange.action && (answered(retry) || retried.has(retry)))
      retried.add(call);
  };
  for (const { turns } of threads)
    for (const [position, { call }] of [...turns.entries()].reverse())
      if (turns[position + 1]?.isRetry) follow(call, turns[position + 1]?.call);
  // A call that is not read is in no thread, so only an equal request shows its retry.
  const unread = calls.filter(({ api }) => !api);
  for (const tries of groupFaults(unread, ({ exchange }) => `${exchange.url} ${textOf(exchange.req)}`))
    for (const [position, call] of [...tries.entries()].reverse()) follow(call, tries[position + 1]);
  return retried;
}

function describe(calls: [Call, ...Call[]], recovered: boolean): Fault {
  const failures = plural(calls.length, 'call');
  return {
    ...(recovered && { severity: 'warning' }),
    what: recovered
      ? say(`${failures} failed, and a retry succeeded.`, `有 ${calls.length} 次呼叫失敗，重試後成功。`)
      : say(`${failures} gave no usable reply.`, `有 ${calls.length} 次呼叫沒有得到可用的回覆。`),
    why: whyFailed(calls[0]),
    spent: { calls, isWaste: true },
    cost: wastedText(calls),
    evidence: toEvidence(calls.flatMap(replyEvidence)),
    advice: adviceOn(calls[0]),
    calls,
  };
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
    if (failed.length === 0) return [];
    const retried = retriedWithSuccess(run);
    const recovered = (call: Call) => isTransient(call) && retried.has(call);
    return groupFaults(failed, (call) => `${recovered(call)} ${whyFailed(call).en}`).map((calls) =>
      describe(calls, recovered(calls[0])),
    );
  },
};
