import {
  breaksRule,
  describeRule,
  passNote,
  scoresBelow,
  sumOfScores,
} from '../../../../analysis/verdicts/read-verdict.ts';
import { unique } from '../../../../util/json.ts';
import { say } from '../../../../util/text.ts';
import type { AppRule } from '../run.ts';

export const criticRuleBroken: AppRule = {
  id: 'critic-rule-broken',
  severity: 'error',
  title: say('The critic broke its own pass rule', '評審違反了自己的及格規則'),
  testIn: ({ reviews }) =>
    unique(reviews.map(({ rule }) => rule && describeRule(rule).en))
      .sort()
      .join(),
  find: ({ reviews }) =>
    reviews.flatMap(({ call, verdict, rule }) => {
      if (!verdict || !rule || !breaksRule(verdict, rule)) return [];
      const scores = [verdict.total, ...scoresBelow(verdict, rule).map((name) => `${name} ${verdict.scores[name]}`)];
      const scored = say(`total ${scores.join(', ')}`, `總分 ${scores.join('、')}`);
      const line = describeRule(rule);
      const isRightByTrueSum = !breaksRule({ ...verdict, total: sumOfScores(verdict) ?? verdict.total }, rule);
      return {
        what: verdict.pass
          ? say(
              `The draft passed with ${scored.en}, though the prompt's rule is ${line.en}.`,
              `草稿以${scored.zh} 通過，但提示裡的規則是${line.zh}。`,
            )
          : say(
              `The draft was rejected with ${scored.en}, though that meets the prompt's rule, ${line.en}.`,
              `草稿以${scored.zh} 被退件，但它符合提示裡的規則：${line.zh}。`,
            ),
        why:
          passNote(verdict) ??
          say(
            'The rule stands only in the prompt. The app trusts "pass" and never checks the scores.',
            '規則只寫在提示裡；應用程式只看「pass」，不檢查分數。',
          ),
        cost: verdict.pass
          ? say('A draft below the line was used.', '不及格的草稿被採用了。')
          : say('A draft that met the line was sent back.', '及格的草稿被退回了。'),
        evidence: [call.reply.text],
        advice: say(
          'Work out "pass" from the scores in the app, and ask the critic only for scores and feedback.',
          '由應用程式依分數算出「pass」，只請評審給分數和意見。',
        ),
        ...(isRightByTrueSum && { follows: { rules: ['critic-sum-wrong'], calls: [call] } }),
        calls: [call],
      };
    }),
};
