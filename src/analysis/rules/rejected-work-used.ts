import type { Call } from '../../model/call.ts';
import { type Judgement, type Run, roleOfCall, turnOf } from '../../model/run.ts';
import { groupBy } from '../../util/group-by.ts';
import { unique } from '../../util/json.ts';
import { say } from '../../util/text.ts';
import { judgementsOf, namedJudgementsOf } from '../checks/judges.ts';
import { matchingCalls } from '../checks/roles.ts';
import { type Handoff, handoffsOf } from '../handoffs/index.ts';
import { overlaps } from '../threads/turn-index.ts';
import { type Fault, type Rule, toEvidence, tokensAndTime } from './rule.ts';

/** Of all that a judge was handed, the draft is what was written last: the rest is its brief. */
function draftAmong(received: Handoff[], judge: Call, judges: Set<Call>): Handoff | undefined {
  const given = received.filter(({ from, to }) => to.index <= judge.index && !judges.has(from));
  return given.sort((a, b) => a.from.index - b.from.index || a.written.length - b.written.length).at(-1);
}

function faultOf(run: Run, { call: judge, passLine }: Judgement, uses: Handoff[]): Fault {
  const users = unique(uses.map(({ to }) => to));
  const [writer, critic, user] = [uses[0]?.from, judge, users[0]].map(
    (call) => (call && roleOfCall(run, call)?.name) ?? say('?', '?'),
  );
  const spent = tokensAndTime(users);
  return {
    what: say(
      `${critic?.en} rejected a draft by ${writer?.en}, and it went on unchanged to ${user?.en}.`,
      `${critic?.zh} 退回了 ${writer?.zh} 的草稿，它卻原封不動交給了 ${user?.zh}。`,
    ),
    why: say(
      `The verdict did not meet "${passLine?.en}", and the app went on all the same.`,
      `評審結果不符合「${passLine?.zh}」，應用程式卻照樣繼續。`,
    ),
    spent: { calls: users },
    cost: say(`${spent.en} went on work that builds on it.`, `${spent.zh}花在以它為基礎的工作上。`),
    evidence: toEvidence([uses[0]?.written, judge.reply.text]),
    advice: say(
      'See what the app does when its rewrites run out, and how it reads the verdict. Stop there, or tell the user.',
      '檢查重寫次數用完時應用程式怎麼做，以及它如何讀取評審結果。應該就此停下，或告知使用者。',
    ),
    calls: [...users, judge],
  };
}

function find(run: Run): Fault[] {
  const judgements = namedJudgementsOf(run);
  if (!judgements.some(({ verdict }) => verdict?.pass === false)) return [];
  const entries = (run.checks.roles ?? []).filter(({ passWhen }) => passWhen !== undefined);
  const judges = new Set(entries.flatMap((entry) => matchingCalls(run, entry)));
  const threadOf = (call: Call) => turnOf(run, call)?.thread ?? -1 - call.index;
  const received = groupBy(handoffsOf(run), ({ to }) => threadOf(to));
  const receivedBy = (call: Call) => received.get(threadOf(call)) ?? [];
  const judged = judgements.flatMap((judgement) => {
    const draft = draftAmong(receivedBy(judgement.call), judgement.call, judges);
    return draft ? [{ ...judgement, draft: draft.written }] : [];
  });
  const verdictsOn = groupBy(judged, ({ draft }) => draft);

  function rejectionIgnored({ from, to, written, extent }: Handoff): Judgement | undefined {
    if (extent !== 'whole' || judges.has(to) || roleOfCall(run, to) === roleOfCall(run, from)) return undefined;
    const before = (verdictsOn.get(written) ?? []).filter(({ call }) => call.index < to.index && !overlaps(call, to));
    const lastWords = new Map(before.map((judgement) => [roleOfCall(run, judgement.call), judgement]));
    const rejection = [...lastWords.values()].find(({ verdict }) => verdict?.pass === false);
    // A role that gets the judge's words with the draft is there to rewrite it.
    const feedback = rejection?.verdict?.feedback;
    const isTold =
      receivedBy(to).some((other) => other.from === rejection?.call && other.to.index <= to.index) ||
      (feedback && !written.includes(feedback) && to.request.messages.some(({ text }) => text.includes(feedback)));
    return isTold ? undefined : rejection;
  }

  return [...groupBy(handoffsOf(run), rejectionIgnored)].flatMap(([rejection, uses]) =>
    rejection ? [faultOf(run, rejection, uses)] : [],
  );
}

export const rejectedWorkUsed: Rule = {
  id: 'rejected-work-used',
  severity: 'error',
  title: say('Rejected work was used', '被退件的內容仍被使用'),
  testIn: (run) => String(judgementsOf(run).some(({ verdict }) => verdict)),
  find,
};
