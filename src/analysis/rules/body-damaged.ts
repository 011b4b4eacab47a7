import { GAP_REASONS, losesContent } from '../../model/gaps.ts';
import { GAPS } from '../../model/recording.ts';
import { plural, say } from '../../util/text.ts';
import { pathOf } from '../../util/urls.ts';
import { type Rule, toEvidence } from './rule.ts';

export const bodyDamaged: Rule = {
  id: 'body-damaged',
  severity: 'warning',
  title: say('The recording is incomplete', '錄製檔不完整'),
  find: (run) =>
    GAPS.filter(losesContent).flatMap((gap) => {
      const calls = run.calls.filter(({ exchange }) => exchange.resGap === gap || exchange.reqGap === gap);
      if (calls.length === 0) return [];
      const isPicture = calls.some(({ endpoint }) => endpoint === 'job-file');
      const reason = GAP_REASONS[gap];
      const pictureCost = run.recording.picture
        ? say('The picture file that was supplied stands in for it.', '目前以補上的圖片檔代替。')
        : say('The grid cannot be shown until you supply the picture file.', '補上圖片檔之前無法顯示格盤。');
      return {
        what: say(
          `The recorded content of ${plural(calls.length, 'call')} is ${reason.en}.`,
          `有 ${calls.length} 次呼叫錄到的內容${reason.zh}。`,
        ),
        why: calls.every(({ exchange }) => exchange.state === 'done')
          ? say(
              'The fault lies in how the run was recorded. The page itself got everything.',
              '問題出在錄製的方式，頁面本身收到的內容是完整的。',
            )
          : say('The page may have got more than was recorded.', '頁面收到的內容可能比錄到的多。'),
        cost: isPicture
          ? pictureCost
          : say('Tokens and findings may be missing for what was lost.', '遺失的部分可能少算 token 或漏掉發現。'),
        evidence: toEvidence(calls.map(({ exchange }) => `${exchange.method} ${pathOf(exchange.url)}`)),
        advice:
          isPicture && !run.recording.picture
            ? say(
                'Supply the picture file under Pictures, or record the run again.',
                '在「圖片」補上圖片檔，或重新錄製。',
              )
            : say(
                'If you need what is missing, record the run again with Crew Recorder.',
                '如果需要遺失的內容，請用 Crew Recorder 重新錄製。',
              ),
        calls,
      };
    }),
};
