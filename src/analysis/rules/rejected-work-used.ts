import type { Call } from '../../model/call.ts';
import { type Run, roleOfCall, turnOf } from '../../model/run.ts';
import { groupBy } from '../../util/group-by.ts';
import { unique } from '../../util/json.ts';
import { memoize } from '../../util/memoize.ts';
import { say, type Text } from '../../util/text.ts';
import { judgementsOf, namedJudgementsOf, verdictOf } from '../checks/judges.ts';
import { matchingCalls } from '../checks/roles.ts';
import { type Handoff, handoffsOf } from '../handoffs/index.ts';
import { isInstruction } from '../threads/message-history.ts';
import { overlaps } from '../threads/turn-index.ts';
import { threadIdOf } from '../threads/turns.ts';
import { plainVerdictOf } from '../verdicts/plain-verdict.ts';
import { type Fault, type Rule, roleNameOf, toEvidence, tokensAndTime } from './rule.ts';

interface Review {
  call: Call;
  /** Undefined where no verdict could be read. */
  pass: boolean | undefined;
  feedback: string;
  /** What shows that a rejection is one. */
  basis: Text;
  /** Whether the user's checks name the judge. */
  isNamed: boolean;
}

/** The verdicts of the judges that the user named, and the plain ones of every other call. */
const reviewsOf = memoize((run: Run): Review[] => {
  const named = namedJudgementsOf(run).map(({ call, verdict, passLine }) => ({
    call,
    pass: verdict?.pass,
    feedback: verdict?.feedback ?? '',
    basis: say(`The verdict did not meet “${passLine?.en}”`, `評審結果不符合「${passLine?.zh}」`),
    isNamed: true,
  }));
  // An app that we know has rules of its own for its judge.
  if (run.app.judgementsOf) return named;
  const read = new Set(named.map(({ call }) => call));
  const plain = run.calls.flatMap((call) => {
    const verdict = read.has(call) ? null : plainVerdictOf(call);
    if (!verdict) return [];
    const { pass, statement, written } = verdict;
    const afterVerdict = call.reply.text.slice(call.reply.text.indexOf(statement) + statement.length);
    const feedback = written ? verdictOf(verdict).feedback : afterVerdict.replace(/^[^\p{L}\d]+/u, '').trim();
    const basis = say(`The verdict was “${statement}”`, `評審結果是「${statement}」`);
    return { call, pass, feedback, basis, isNamed: false };
  });
  return [...named, ...plain].sort((a, b) => a.call.index - b.call.index);
});

/** Of all that a judge's thread has been handed, the draft is what was written last. The rest is its brief. */
function withDrafts(reviews: Review[], handoffs: Handoff[], threadOf: (call: Call) => number) {
  const [received, latest] = [groupBy(handoffs, ({ to }) => to), new Map<number, Handoff>()];
  const reviewOf = new Map(reviews.map((review) => [review.call, review]));
  const calls = unique([...received.keys(), ...reviewOf.keys()]).sort((a, b) => a.index - b.index);
  return calls.flatMap((call) => {
    const [draft] = [latest.get(threadOf(call)) ?? [], received.get(call) ?? []]
      .flat()
      .sort((a, b) => b.from.index - a.from.index || b.written.length - a.written.length);
    if (draft) latest.set(threadOf(call), draft);
    const review = reviewOf.get(call);
    return review && draft ? { ...review, draft } : [];
  });
}

function faultOf(run: Run, { call: judge, basis }: Review, uses: [Handoff, ...Handoff[]]): Fault {
  const [{ from, to, written }] = uses;
  const users = unique(uses.map((use) => use.to));
  const [writer, critic, user] = [roleNameOf(run, from), roleNameOf(run, judge), roleNameOf(run, to)];
  const spent = tokensAndTime(users);
  return {
    what: say(
      `${critic.en} rejected a draft by ${writer.en}, and it went on unchanged to ${user.en}.`,
      `${critic.zh} 退回了 ${writer.zh} 的草稿，它卻原封不動交給了 ${user.zh}。`,
    ),
    why: say(`${basis.en}, and the app went on all the same.`, `${basis.zh}，應用程式卻照樣繼續。`),
    spent: { calls: users },
    cost: say(`${spent.en} went on work that builds on it.`, `${spent.zh}花在以它為基礎的工作上。`),
    evidence: toEvidence([written, judge.reply.text]),
    evidenceTitles: [say('The draft', '草稿'), say('The verdict', '評審結果')],
    advice: say(
      'See what the app does when its rewrites run out, and how it reads the verdict. Stop there, or tell the user.',
      '檢查重寫次數用完時應用程式怎麼做，以及它如何讀取評審結果。應該就此停下，或告知使用者。',
    ),
    calls: [...users, judge],
    handoff: { from, to },
  };
}

function find(run: Run): Fault[] {
  const reviews = reviewsOf(run);
  if (!reviews.some(({ pass }) => pass === false)) return [];
  const entries = (run.checks.roles ?? []).filter(({ passWhen }) => passWhen !== undefined);
  const judges = new Set([
    ...entries.flatMap((entry) => matchingCalls(run, entry)),
    ...reviews.map(({ call }) => call),
  ]);
  const handoffs = handoffsOf(run).filter(({ kind }) => kind === 'text');
  const threadOf = (call: Call) => threadIdOf(call, turnOf(run, call));
  const verdictsSent = groupBy(handoffs, ({ from, to }) => `${from.index} ${threadOf(to)}`);
  const judged = withDrafts(
    reviews,
    handoffs.filter(({ from }) => !judges.has(from)),
    threadOf,
  );
  const verdictsOn = groupBy(judged, ({ draft }) => draft.written);
  const judgesOfThread = groupBy(judged, ({ draft }) => threadOf(draft.from));

  function rejectionIgnored({ from, to, written, extent }: Handoff): Review | undefined {
    if (extent !== 'whole' || judges.has(to) || roleOfCall(run, to) === roleOfCall(run, from)) return undefined;
    const before = (verdictsOn.get(written) ?? []).filter(({ call }) => call.index < to.index && !overlaps(call, to));
    const latestByJudge = new Map(before.map((review) => [roleOfCall(run, review.call), review]));
    const rejection = [...latestByJudge.values()].find(({ pass }) => pass === false);
    if (!rejection) return undefined;
    // A role is there to rewrite the draft if it gets the judge's words too, or if its own work goes back to that judge.
    const { call: judge, feedback, isNamed } = rejection;
    const quotes = (words: string) =>
      words !== '' &&
      !written.includes(words) &&
      to.request.messages.some(
        (message) => (words === feedback || !isInstruction(message)) && message.text.includes(words),
      );
    const sent = verdictsSent.get(`${judge.index} ${threadOf(to)}`)?.[0];
    const isTold = (sent && sent.to.index <= to.index) || quotes(feedback) || quotes(judge.reply.text.trim());
    const isJudgedAgain = judgesOfThread
      .get(threadOf(to))
      ?.some(({ call }) => roleOfCall(run, call) === roleOfCall(run, judge));
    return isTold || (isJudgedAgain && !isNamed) ? undefined : rejection;
  }

  return [...groupBy(handoffs, rejectionIgnored)].flatMap(([rejection, uses]) =>
    rejection ? [faultOf(run, rejection, uses)] : [],
  );
}

export const rejectedWorkUsed: Rule = {
  id: 'rejected-work-used',
  severity: 'error',
  title: say('Rejected work was used', '被退件的內容仍被使用'),
  testIn: (run) =>
    String(judgementsOf(run).some(({ verdict }) => verdict) || reviewsOf(run).some(({ pass }) => pass !== undefined)),
  find,
};
