import { type PassRule, readPassRule, readVerdict, type Verdict } from '../../../../analysis/verdicts/read-verdict.ts';
import type { Call } from '../../../../model/call.ts';
import { answered, readable } from '../../../../providers/calls.ts';
import { textAsRead } from '../reply-as-read.ts';
import { crewRoleOf } from '../roles.ts';

export interface Review {
  call: Call;
  rule: PassRule | null;
  verdict: Verdict | null;
  /** True if the app continued without a verdict. It is false if the app had one and only the recording lacks it. */
  unheard: boolean;
}

export interface Draft {
  call: Call;
  text: string;
  review: Review | null;
}

/** One press of the write button: up to three drafts, each with its review. */
export interface Writing {
  drafts: Draft[];
  adopted: Draft | null;
  /** Every round was rejected, and the app took the best of them. */
  gaveUp: boolean;
}

const ROUNDS = 3;

export function readReview(call: Call): Review {
  const verdict = readVerdict(textAsRead(call));
  const appWentOn = !['pending', 'interrupted'].includes(call.exchange.state);
  const replyIsLost = answered(call) && !readable(call);
  return { call, rule: readPassRule(call.request.system), verdict, unheard: !verdict && appWentOn && !replyIsLost };
}

function conclude(drafts: Draft[]): Writing {
  const last = drafts.at(-1);
  if (last?.review && (last.review.unheard || last.review.verdict?.pass))
    return { drafts, adopted: last, gaveUp: false };
  const rejected = drafts.filter(({ review }) => review?.verdict);
  // An empty rewrite ends the rounds early; a failed one ends the action with no screenplay at all.
  const gaveUp =
    rejected.length >= ROUNDS || (rejected.length > 0 && last !== undefined && readable(last.call) && !last.text);
  const total = ({ review }: Draft) => review?.verdict?.total ?? 0;
  return {
    drafts,
    gaveUp,
    adopted: gaveUp ? rejected.reduce((best, draft) => (total(draft) > total(best) ? draft : best)) : null,
  };
}

export const isRewrite = ({ request }: Call): boolean => request.messages.length > 2;

export function readWritings(calls: Call[], reviews: Review[]): Writing[] {
  const reviewOf = new Map(reviews.map((review) => [review.call, review]));
  const groups: Draft[][] = [];
  for (const call of calls) {
    const group = groups.at(-1);
    const latest = group?.at(-1);
    if (crewRoleOf(call) === 'writer') {
      const draft = { call, text: textAsRead(call), review: null };
      if (group && isRewrite(call)) group.push(draft);
      else groups.push([draft]);
    } else if (latest) latest.review ??= reviewOf.get(call) ?? null;
  }
  return groups.map(conclude);
}
