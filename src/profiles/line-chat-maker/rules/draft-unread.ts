import { isEmpty, replyEmpty } from '../../../analysis/rules/reply-empty.ts';
import { wasted } from '../../../analysis/rules/rule.ts';
import { say } from '../../../core/text.ts';
import { readable } from '../../../providers/calls.ts';
import { whyNothingHeard } from '../heard.ts';
import type { AppRule } from '../run.ts';

/** To the app, a draft that it cannot read is an empty reply. An unread critic or art director has a rule of its own. */
export const draftUnread: AppRule = {
  ...replyEmpty,
  find: ({ writings }) =>
    writings
      .flatMap(({ drafts }) => drafts)
      .flatMap(({ call }) => {
        const why = readable(call) && !isEmpty(call) && whyNothingHeard(call);
        const what = say("The app took the writer's reply for an empty one.", '應用程式把編劇的回覆當成空白。');
        return why ? { what, why, cost: wasted([call]), calls: [call] } : [];
      }),
};
