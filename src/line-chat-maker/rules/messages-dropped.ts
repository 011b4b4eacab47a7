import { asArray, asObject, sum, unique } from '../../core/json.ts';
import { plural, say } from '../../core/text.ts';
import { writesOf } from '../executor.ts';
import type { Rule } from './rule.ts';

export const messagesDropped: Rule = {
  id: 'messages-dropped',
  severity: 'warning',
  title: say('The app dropped messages', '有訊息被丟掉'),
  find({ steps }) {
    const writes = writesOf(steps).filter(({ tool }) => tool.dropped > 0 && tool.result !== null);
    if (writes.length === 0) return [];
    const dropped = sum(writes.map(({ tool }) => tool.dropped));
    const untyped = writes
      .flatMap(({ tool }) => asArray(tool.args?.messages))
      .filter((message) => typeof asObject(message).type !== 'string').length;
    return [
      {
        what: say(
          `The app dropped ${plural(dropped, 'message')}, in ${plural(writes.length, 'tool call')}.`,
          `應用程式在 ${writes.length} 次工具呼叫中丟掉了 ${dropped} 則訊息。`,
        ),
        why: untyped
          ? say(
              `${untyped} had no "type". A text message with no text is dropped too.`,
              `其中 ${untyped} 則沒有「type」；沒有文字的文字訊息也會被丟掉。`,
            )
          : say(
              'They were text messages with no text, though the app tells the model that "type" is missing.',
              '它們是沒有文字的文字訊息，但應用程式告訴模型的原因卻是缺少「type」。',
            ),
        cost: say(
          'They never reached the chat, and the executor may spend steps sending them again.',
          '這些訊息沒有進到對話，執行者還可能多花幾步重送。',
        ),
        calls: unique(writes.map(({ step }) => step.call)),
      },
    ];
  },
};
