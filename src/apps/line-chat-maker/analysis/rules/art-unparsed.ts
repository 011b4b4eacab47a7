import { BAD_REPLY_RULES, replyEvidence } from '../../../../analysis/rules/shared/unusable-reply.ts';
import { readable } from '../../../../providers/calls.ts';
import { parseJson } from '../../../../util/json.ts';
import { plural, say } from '../../../../util/text.ts';
import { planSpan } from '../pictures/orders.ts';
import { textAsRead, whyNothingWasRead } from '../reply-as-read.ts';
import type { AppRule } from '../run.ts';

export const artUnparsed: AppRule = {
  id: 'art-unparsed',
  severity: 'error',
  title: say("The art director's prompts were not read", '美術指導的提示沒被讀到'),
  silences: ['reply-not-json'],
  find: ({ pictures }) =>
    pictures.batches.flatMap(({ art, slots }) => {
      if (!art || !readable(art)) return [];
      const isList = Array.isArray(parseJson(planSpan(textAsRead(art))));
      const missing = slots.filter(({ prompt }) => prompt === null).map(({ n }) => n);
      if (isList && missing.length === 0) return [];
      return {
        what: isList
          ? say(
              `The art director's reply has no prompt for cell ${missing.join(', ')}.`,
              `美術指導的回覆缺少第 ${missing.join('、')} 格的提示。`,
            )
          : say("The app could not read the art director's reply.", '應用程式讀不懂美術指導的回覆。'),
        why: isList
          ? say(
              'The app looks for each cell by its number, which must be a JSON number.',
              '應用程式依格號找提示，而格號必須是 JSON 數字。',
            )
          : (whyNothingWasRead(art) ?? say('It holds no valid JSON array.', '裡面沒有有效的 JSON 陣列。')),
        cost: say(
          `For ${plural(missing.length, 'cell')} the app fell back on the bare hint, with no style.`,
          `有 ${missing.length} 格只能退回用原始線索，沒有指定畫風。`,
        ),
        evidence: replyEvidence(art),
        advice: say(
          'Have the app ask again until every cell has a prompt, and show one whole entry, such as {"cell":1,"prompt":"…"}, in the prompt.',
          '讓應用程式重問到每一格都有提示為止，並在提示裡放一筆完整範例，例如 {"cell":1,"prompt":"…"}。',
        ),
        follows: { rules: BAD_REPLY_RULES, calls: [art] },
        calls: [art],
      };
    }),
};
