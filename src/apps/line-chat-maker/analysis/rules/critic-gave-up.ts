import { toEvidence, tokensAndTime } from '../../../../analysis/rules/rule.ts';
import { excerpt, say } from '../../../../util/text.ts';
import type { AppRule } from '../run.ts';

export const criticGaveUp: AppRule = {
  id: 'critic-gave-up',
  severity: 'warning',
  title: say('A rejected draft was used', '採用了被退件的草稿'),
  find: ({ writings }) =>
    writings.flatMap(({ gaveUp, drafts, adopted }) => {
      if (!gaveUp || !adopted?.review) return [];
      const totals = drafts.flatMap(({ review }) => review?.verdict?.total ?? []).join(', ');
      const [number, feedback] = [drafts.indexOf(adopted) + 1, excerpt(adopted.review.verdict?.feedback ?? '', 120)];
      const rounds = drafts.flatMap(({ call, review }) => (review ? [call, review.call] : [call]));
      const spent = tokensAndTime(rounds);
      const stop = drafts.at(-1)?.text
        ? say('The app stops after three rounds.', '應用程式最多只跑三輪。')
        : say('An empty rewrite ends the rounds.', '重寫的結果是空白，應用程式就不再繼續。');
      return {
        what: say(
          `Every round was rejected (${totals}), and the app used draft ${number}, the best of them.`,
          `每一輪都被退件（${totals}），應用程式採用了分數最高的第 ${number} 稿。`,
        ),
        why: say(`${stop.en} The critic still wanted: “${feedback}”`, `${stop.zh}評審仍然要求：「${feedback}」`),
        spent: { calls: rounds },
        cost: say(`${spent.en} bought no passing draft.`, `花了 ${spent.zh}，仍沒有及格的草稿。`),
        evidence: toEvidence(drafts.map(({ review }) => review?.verdict?.feedback)),
        advice: say(
          "Put what the critic keeps asking for in the writer's prompt, or try the pass line on the bench to see whether any draft can meet it.",
          '把評審一再要求的事寫進編劇的提示，或用評測看看是否有草稿能達到及格線。',
        ),
        follows: {
          rules: ['critic-rule-broken', 'reply-empty'],
          calls: drafts.map(({ call, review }) => review?.call ?? call),
        },
        calls: [adopted.review.call],
      };
    }),
};
