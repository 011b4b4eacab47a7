import { unique } from '../../../../util/json.ts';
import { plural, say } from '../../../../util/text.ts';
import { reusedPictures } from '../pictures/reuse.ts';
import type { AppRule } from '../run.ts';

export const pictureReused: AppRule = {
  id: 'picture-reused',
  severity: 'error',
  title: say('New messages were given old pictures', '新訊息被填了舊圖片'),
  find: ({ steps }) =>
    reusedPictures(steps)
      .filter((reuses) => reuses.length > 0)
      .map((reuses) => {
        const numbers = reuses.map(({ index }) => index + 1);
        const avatars = reuses.filter(({ avatarOf }) => avatarOf !== null).length;
        const portraits = avatars
          ? say(` In ${plural(avatars, 'message')} it is a person's avatar.`, `其中 ${avatars} 則放的是人物頭像。`)
          : say('', '');
        return {
          what: say(
            `The executor gave ${plural(reuses.length, 'new message')} a picture from the previous draft (no. ${numbers.join(', ')}).${portraits.en}`,
            `執行者替 ${reuses.length} 則新訊息填了前一份草稿的圖片（第 ${numbers.join('、')} 則）。${portraits.zh}`,
          ),
          why: say(
            "It wrote @imgN where a new picture needs null. That stands for one of the draft's own pictures, which it cannot see.",
            '新圖片的 img 應該是 null，它卻寫了 @imgN。那代表草稿裡原有的圖片，而它看不到圖片的內容。',
          ),
          cost: say(
            'The app draws only for messages with no picture, so the old ones stay, whatever the story asks for.',
            '應用程式只替沒有圖的訊息補圖，所以不管劇情需要什麼，舊圖都會留著。',
          ),
          evidence: reuses.map(({ message }) => JSON.stringify(message)),
          advice: say(
            'Clear the chat before building a new story, or have the app set img to null on every new message.',
            '製作新故事前先清空對話，或讓應用程式把每則新訊息的 img 設為 null。',
          ),
          calls: unique(reuses.map(({ step }) => step.call)),
        };
      }),
};
