import { type Fault, toEvidence, wastedText } from '../../../../analysis/rules/rule.ts';
import { BAD_REPLY_RULES, replyEvidence } from '../../../../analysis/rules/shared/unusable-reply.ts';
import { answered } from '../../../../providers/calls.ts';
import { say } from '../../../../util/text.ts';
import { whyNothingWasRead } from '../reply-as-read.ts';
import type { AppRule } from '../run.ts';
import type { Review } from '../writing/drafts.ts';
import { findBreakage, repairVerdict } from '../writing/verdict-repair.ts';

/** Characters quoted on each side of where the JSON breaks. */
const CONTEXT = 40;

function describe({ call }: Review): Fault {
  const noText = whyNothingWasRead(call);
  const { at, cause } = findBreakage(call.reply.text);
  const aroundBreak =
    at === null ? null : call.reply.text.slice(Math.max(0, at - CONTEXT), at + CONTEXT).replace(/\p{Surrogate}/gu, '');
  const repaired = answered(call) ? repairVerdict(call.reply.text) : null;
  const meant = repaired
    ? say(
        ` Repaired, the verdict is ${repaired.total}: ${repaired.pass ? 'a pass' : 'a rejection'}.`,
        `修復後的判決是 ${repaired.total} 分，${repaired.pass ? '通過' : '退件'}。`,
      )
    : say('', '');
  const waste = wastedText([call]);
  return {
    what: say(
      'The app could not read a verdict, so the draft went through unjudged.',
      '應用程式讀不到判決，草稿沒經過評審就放行了。',
    ),
    why: noText ?? say(`The critic did answer, but ${cause.en}.`, `評審有回覆，但${cause.zh}。`),
    spent: { calls: [call], isWaste: true },
    cost: say(waste.en + meant.en, waste.zh + meant.zh),
    evidence: toEvidence([aroundBreak, ...replyEvidence(call)]),
    advice: noText
      ? say(
          'Have the app ask the critic again, or say that the draft is unjudged, where it now lets it pass.',
          '讓應用程式再問評審一次，或標明草稿未經評審，而不是直接放行。',
        )
      : say(
          'Ask for JSON with response_format, and have the app ask again when it cannot read a verdict.',
          '用 response_format 要求 JSON，並讓應用程式在讀不到判決時重問。',
        ),
    follows: { rules: BAD_REPLY_RULES, calls: [call] },
    calls: [call],
  };
}

export const criticUnparsed: AppRule = {
  id: 'critic-unparsed',
  severity: 'error',
  title: say('The critic was never heard', '評審的話沒被聽見'),
  silences: ['reply-not-json'],
  find: ({ reviews }) => reviews.filter(({ unheard }) => unheard).map(describe),
};
