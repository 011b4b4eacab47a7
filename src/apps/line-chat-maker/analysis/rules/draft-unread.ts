import { isEmpty, replyEmpty } from '../../../../analysis/rules/reply-empty.ts';
import { wastedText } from '../../../../analysis/rules/rule.ts';
import { replyEvidence } from '../../../../analysis/rules/shared/unusable-reply.ts';
import { readable } from '../../../../providers/calls.ts';
import { say } from '../../../../util/text.ts';
import { whyNothingWasRead } from '../reply-as-read.ts';
import type { AppRule } from '../run.ts';

/**
 * The app treats a draft that it cannot read as an empty reply. Separate rules cover the critic and the art director.
 */
export const draftUnread: AppRule = {
  ...replyEmpty,
  find: ({ writings }) =>
    writings
      .flatMap(({ drafts }) => drafts)
      .flatMap(({ call }) => {
        const why = readable(call) && !isEmpty(call) && whyNothingWasRead(call);
        const what = say("The app took the writer's reply for an empty one.", '應用程式把編劇的回覆當成空白。');
        const advice = say(
          'Have the app read a list of parts and show a refusal, or use a model that answers with a plain string.',
          '讓應用程式能讀片段陣列並顯示拒答，或改用以純字串回答的模型。',
        );
        return why
          ? {
              what,
              why,
              spent: { calls: [call], isWaste: true },
              cost: wastedText([call]),
              evidence: replyEvidence(call),
              advice,
              calls: [call],
            }
          : [];
      }),
};
