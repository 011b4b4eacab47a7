import { asDisplay, type JsonObject } from '../../../../util/json.ts';
import { plural, say } from '../../../../util/text.ts';
import { lengthOf } from '../executor/growing-script.ts';
import { MAX_MESSAGES } from '../executor/script.ts';
import type { AppRule } from '../run.ts';

const wordsOf = ({ text, imgDesc, kind, type }: JsonObject) => asDisplay(text || imgDesc || kind || type);

export const scriptTooLong: AppRule = {
  id: 'script-too-long',
  severity: 'warning',
  title: say('The script is too long', '腳本太長'),
  find({ script, steps }) {
    const { length } = script.messages;
    if (length <= MAX_MESSAGES) return [];
    const crossing = steps.findLast(
      ({ before, after }) => lengthOf(before) <= MAX_MESSAGES && lengthOf(after) > MAX_MESSAGES,
    );
    const over = length - MAX_MESSAGES;
    return [
      {
        what: say(
          `The final script has ${length} messages; the limit is ${MAX_MESSAGES}.`,
          `最終腳本有 ${length} 則訊息，上限是 ${MAX_MESSAGES} 則。`,
        ),
        why: say(
          "The limit stands only in the writer's prompt, and nothing enforces it.",
          '上限只寫在編劇的提示裡，沒有任何程式把關。',
        ),
        cost: say(
          `${plural(over, 'message')} too many. Each batch takes more steps, and the loop can run out first.`,
          `多了 ${over} 則。每一批都要多花幾步，迴圈可能先用完。`,
        ),
        evidence: script.messages.slice(MAX_MESSAGES).map(wordsOf),
        advice: say(
          "Count the screenplay's lines in the app, and send a long one back to the writer before it is built.",
          '由應用程式計算劇本的則數，太長就先退回給編劇再製作。',
        ),
        calls: crossing ? [crossing.call] : [],
      },
    ];
  },
};
