import type { Call } from '../../../../model/call.ts';
import { writesScript } from '../executor/script.ts';
import type { AppRule } from '../run.ts';
import { readReview } from '../writing/drafts.ts';
import { artUnparsed } from './art-unparsed.ts';
import { batchTooLarge } from './batch-too-large.ts';
import { criticGaveUp } from './critic-gave-up.ts';
import { criticRuleBroken } from './critic-rule-broken.ts';
import { criticSumWrong } from './critic-sum-wrong.ts';
import { criticUnparsed } from './critic-unparsed.ts';
import { draftUnread } from './draft-unread.ts';
import { imageDescriptionLost } from './image-description-lost.ts';
import { lineChanged } from './line-changed.ts';
import { lineLost } from './line-lost.ts';
import { loopLimit } from './loop-limit.ts';
import { messagesDropped } from './messages-dropped.ts';
import { pictureMissing } from './picture-missing.ts';
import { pictureReused } from './picture-reused.ts';
import { scriptResent } from './script-resent.ts';
import { scriptTooLong } from './script-too-long.ts';

export const APP_RULES: AppRule[] = [
  criticUnparsed,
  criticRuleBroken,
  criticSumWrong,
  criticGaveUp,
  lineLost,
  lineChanged,
  imageDescriptionLost,
  pictureReused,
  scriptResent,
  messagesDropped,
  scriptTooLong,
  batchTooLarge,
  loopLimit,
  artUnparsed,
  pictureMissing,
  draftUnread,
];

const hasVerdict = (call: Call) => readReview(call).verdict !== null;
const writesChat = ({ reply }: Call) => reply.toolCalls.some(({ name }) => writesScript(name));

export const APP_REPLY_RULES: AppRule[] = [
  criticUnparsed,
  { ...criticRuleBroken, appliesTo: hasVerdict },
  { ...criticSumWrong, appliesTo: hasVerdict },
  lineLost,
  lineChanged,
  { ...imageDescriptionLost, appliesTo: writesChat },
  { ...pictureReused, appliesTo: writesChat },
  scriptResent,
  { ...messagesDropped, appliesTo: writesChat },
  scriptTooLong,
  batchTooLarge,
  artUnparsed,
];
