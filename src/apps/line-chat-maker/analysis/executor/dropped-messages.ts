// Words for the messages that the app refused.
import { asArray, asDisplay, asObject } from '../../../../util/json.ts';
import { excerpt, say, type Text } from '../../../../util/text.ts';
import type { Refusal } from './tools.ts';

const SHOWN = 60;

function describe({ message, reason }: Refusal): Text {
  const { text, quote, react, time } = asObject(message);
  const short = (value: unknown) => excerpt(asDisplay(value), SHOWN);
  if (reason === 'untyped') {
    const shown = short(text) || excerpt(JSON.stringify(message), SHOWN);
    return say(`“${shown}”, with no "type"`, `沒有「type」的「${shown}」`);
  }
  if (quote) {
    const quoted = short(asObject(quote).text ?? quote);
    return say(`a reply that only quotes “${quoted}”`, `只引用「${quoted}」而沒有內文的回覆`);
  }
  const reactions = short(asArray(react).map(asDisplay).join(''));
  if (reason === 'reaction')
    return say(`a lone ${reactions}, which moved to the message before`, `單獨的 ${reactions}（已移到前一則）`);
  const content = short(text) || reactions;
  if (content) return say(`a message of nothing but “${content}”`, `只有「${content}」的訊息`);
  return time
    ? say(`an empty message at ${short(time)}`, `${short(time)} 的空白訊息`)
    : say('an empty message', '空白訊息');
}

/** One line for each message, however often it was sent. */
export function describeRefusals(refusals: Refusal[]): Text[] {
  const alike = new Map<string, { text: Text; times: number }>();
  for (const text of refusals.map(describe)) alike.set(text.en, { text, times: (alike.get(text.en)?.times ?? 0) + 1 });
  return [...alike.values()].map(({ text, times }) =>
    times > 1 ? say(`${text.en}, sent ${times} times`, `${text.zh}，送了 ${times} 次`) : text,
  );
}
