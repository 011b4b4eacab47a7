import { explain, say, type Text } from '../core/text.ts';
import { artUnparsed } from './rules/art-unparsed.ts';
import { batchTooLarge } from './rules/batch-too-large.ts';
import { bodyDamaged } from './rules/body-damaged.ts';
import { callFailed } from './rules/call-failed.ts';
import { criticGaveUp } from './rules/critic-gave-up.ts';
import { criticRuleBroken } from './rules/critic-rule-broken.ts';
import { criticSumWrong } from './rules/critic-sum-wrong.ts';
import { criticUnparsed } from './rules/critic-unparsed.ts';
import { imageDescriptionLost } from './rules/image-description-lost.ts';
import { loopLimit } from './rules/loop-limit.ts';
import { messagesDropped } from './rules/messages-dropped.ts';
import { modelSwapped } from './rules/model-swapped.ts';
import { pictureMissing } from './rules/picture-missing.ts';
import { pictureReused } from './rules/picture-reused.ts';
import { replyEmpty } from './rules/reply-empty.ts';
import { replyTruncated } from './rules/reply-truncated.ts';
import { type Fault, type Rule, SEVERITIES, type Severity } from './rules/rule.ts';
import { scriptResent } from './rules/script-resent.ts';
import { scriptTooLong } from './rules/script-too-long.ts';
import type { Run } from './run.ts';

export const RULES: Rule[] = [
  criticUnparsed,
  criticRuleBroken,
  criticSumWrong,
  criticGaveUp,
  imageDescriptionLost,
  pictureReused,
  scriptResent,
  messagesDropped,
  scriptTooLong,
  batchTooLarge,
  loopLimit,
  artUnparsed,
  pictureMissing,
  modelSwapped,
  replyTruncated,
  replyEmpty,
  callFailed,
  bodyDamaged,
];

export interface Finding extends Fault {
  rule: string;
  severity: Severity;
  title: Text;
}

function apply({ id, severity, title, find }: Rule, run: Run): Finding[] {
  try {
    return find(run).map((fault) => ({ rule: id, severity, title, ...fault }));
  } catch (error) {
    const what = say('This check could not be made.', '無法進行這項檢查。');
    const cost = say('The run may or may not have this fault.', '無法確定這次跑程是否有這個問題。');
    return [{ rule: id, severity: 'warning', title, what, why: explain(error), cost, calls: [] }];
  }
}

export const severityRank = (severity: Severity): number => SEVERITIES.indexOf(severity);

/** Errors first. One rule's failure stops no other. */
export const findingsOf = (run: Run, rules = RULES): Finding[] =>
  rules.flatMap((rule) => apply(rule, run)).sort((a, b) => severityRank(b.severity) - severityRank(a.severity));

export const messageOf = ({ what, why, cost }: Finding): string => `${what.en} ${why.en} ${cost.en}`;
