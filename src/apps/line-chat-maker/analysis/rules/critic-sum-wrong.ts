import { sumOfScores } from '../../../../analysis/verdicts/read-verdict.ts';
import { say } from '../../../../util/text.ts';
import type { AppRule } from '../run.ts';

export const criticSumWrong: AppRule = {
  id: 'critic-sum-wrong',
  severity: 'warning',
  title: say("The critic's total is wrong", '評審的總分算錯'),
  find: ({ reviews }) =>
    reviews.flatMap(({ call, verdict, rule }) => {
      const actual = verdict && sumOfScores(verdict);
      if (!verdict || actual === null || actual === verdict.total) return [];
      const crossesLine = rule !== null && actual >= rule.total !== verdict.total >= rule.total;
      return {
        what: say(
          `The critic wrote a total of ${verdict.total}, but its scores add up to ${actual}.`,
          `評審寫的總分是 ${verdict.total}，各項加起來卻是 ${actual}。`,
        ),
        why: say(
          'The model does the sum itself, and the app does not check it.',
          '加總由模型自己算，應用程式不會檢查。',
        ),
        cost: crossesLine
          ? say('The true sum is on the other side of the pass line.', '正確的總分落在及格線的另一邊。')
          : say('The app ranks rejected drafts by this total.', '應用程式用這個總分來比較被退件的草稿。'),
        evidence: [call.reply.text],
        advice: say(
          "Add up the scores in the app, and ignore the critic's own total.",
          '由應用程式自己加總，不採用評審寫的總分。',
        ),
        calls: [call],
      };
    }),
};
