import { BAD_REPLY_RULES, replyEvidence } from '../../../../analysis/rules/shared/unusable-reply.ts';
import { unique } from '../../../../util/json.ts';
import { plural, say, type Text } from '../../../../util/text.ts';
import type { Batch } from '../pictures/orders.ts';
import { whyPictureIsMissing } from '../pictures/outcome.ts';
import type { AppRule } from '../run.ts';
import { ordersOf } from '../run.ts';

function costOf(batch: Batch | undefined): Text {
  if (!batch) return say('The cell was not drawn again.', '那一格沒有重新生成。');
  if (batch.source === 'upload') return say('The user had to upload a grid instead.', '使用者只好自己上傳格盤。');
  const cells = batch.slots.length;
  return cells
    ? say(`This order left ${plural(cells, 'cell')} empty.`, `這次補圖有 ${cells} 格沒有填上。`)
    : say('This order filled no cell.', '這次補圖沒有填上任何一格。');
}

export const pictureMissing: AppRule = {
  id: 'picture-missing',
  severity: 'error',
  title: say('An ordered picture never came', '要求的圖片沒有送到'),
  find: ({ pictures, recording }) =>
    ordersOf(pictures).flatMap((order) => {
      const absence = whyPictureIsMissing(order, recording);
      if (absence?.kind !== 'failed') return [];
      return {
        what: say('The app ordered a picture and got none.', '應用程式要求生圖，但沒有拿到圖片。'),
        why: absence.why,
        cost: costOf(pictures.batches.find((batch) => batch.order === order)),
        evidence: replyEvidence(absence.call),
        advice: say(
          'Order the pictures again. If that ends the same way, try another image model, or upload a grid of your own.',
          '再補圖一次。如果結果相同，改用別的生圖模型，或自己上傳格盤。',
        ),
        follows: { rules: BAD_REPLY_RULES, calls: [absence.call] },
        calls: unique([absence.call, order.call ?? absence.call]),
      };
    }),
};
