import { toEvidence } from '../../../../analysis/rules/rule.ts';
import { asDisplay, asObject, sum, unique } from '../../../../util/json.ts';
import { plural, say, type Text } from '../../../../util/text.ts';
import { describeRefusals } from '../executor/dropped-messages.ts';
import { writesOf } from '../executor/steps.ts';
import type { Refusal } from '../executor/tools.ts';
import type { AppRule } from '../run.ts';
import { shortList } from '../screenplay/wording.ts';

function named(refusals: Refusal[]): Text {
  const all = describeRefusals(refusals);
  if (all.length === 0) return say('', '');
  const { en, zh } = shortList(all);
  return say(`: ${en}`, `：${zh}`);
}

/** The message's own text, or else the text that it quotes, or else the whole message. */
function wordsOf({ message }: Refusal): string {
  const { text, quote } = asObject(message);
  return toEvidence([text, asObject(quote).text].map(asDisplay))[0] ?? JSON.stringify(message);
}

export const messagesDropped: AppRule = {
  id: 'messages-dropped',
  severity: 'warning',
  title: say('The app dropped messages', '有訊息被丟掉'),
  find({ steps }) {
    const writes = writesOf(steps).filter(({ tool }) => tool.dropped > 0);
    if (writes.length === 0) return [];
    const dropped = sum(writes.map(({ tool }) => tool.dropped));
    const refusals = writes.flatMap(({ tool }) => tool.refused);
    const untyped = refusals.filter(({ reason }) => reason === 'untyped').length;
    const which = named(refusals);
    return [
      {
        what: say(
          `The app dropped ${plural(dropped, 'message')}, in ${plural(writes.length, 'tool call')}${which.en}.`,
          `應用程式在 ${writes.length} 次工具呼叫中丟掉了 ${dropped} 則訊息${which.zh}。`,
        ),
        why: untyped
          ? say(
              `${untyped} had no "type". A text message with no text is dropped too.`,
              `其中 ${untyped} 則沒有「type」；沒有文字的文字訊息也會被丟掉。`,
            )
          : say(
              'A text message with no text of its own is dropped, though the app tells the model that "type" is missing.',
              '沒有內文的文字訊息會被丟掉，但應用程式告訴模型的原因卻是缺少「type」。',
            ),
        cost: say(
          'The chat goes without a dropped message, and the executor may spend steps sending it again.',
          '被丟掉的訊息不會進到對話，執行者還可能多花幾步重送。',
        ),
        evidence: toEvidence(refusals.length > 0 ? refusals.map(wordsOf) : writes.map(({ tool }) => tool.result)),
        advice: untyped
          ? say(
              'Take a message with no "type" for "msg", or name each dropped message in the tool\'s result.',
              '把沒有「type」的訊息當成「msg」，或在工具結果裡指出被丟掉的是哪幾則。',
            )
          : say(
              "Give the true reason in the tool's result, and tell the writer that a quote or a reaction needs a line of its own words.",
              '在工具結果裡寫出真正的原因，並告訴編劇：引用或表情回應都要搭配一句自己的話。',
            ),
        calls: unique(writes.map(({ step }) => step.call)),
      },
    ];
  },
};
