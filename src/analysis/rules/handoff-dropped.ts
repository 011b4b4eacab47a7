import type { Call } from '../../model/call.ts';
import { type Run, roleOfCall, type Thread, type Turn, turnOf } from '../../model/run.ts';
import { userText } from '../../providers/calls.ts';
import { groupBy } from '../../util/group-by.ts';
import { unique } from '../../util/json.ts';
import { count, excerpt, say } from '../../util/text.ts';
import { handoffsOf } from '../handoffs/index.ts';
import { overlaps } from '../threads/turn-index.ts';
import { answerIn, turnsInOrder } from '../threads/turns.ts';
import { plainVerdictOf } from '../verdicts/plain-verdict.ts';
import { type Fault, type Rule, roleNameOf, tokensAndTime } from './rule.ts';
import { limitedEvidence } from './shared/group-faults.ts';
import { emptySlotsIn } from './shared/prompts.ts';
import { isUnused, unusedReplyBefore } from './shared/unused-replies.ts';

/** One conversation of a role that was given several tasks. */
interface Worker {
  first: Call;
  last: Call;
}

/** A shorter answer can arrive without being recognised as a hand-off. */
const MIN_ANSWER_LENGTH = 24;

const workerOf = ({ turns }: Thread): Worker[] => {
  const [first, last] = [turns[0], turns.at(-1)];
  return first && last ? [{ first: first.call, last: last.call }] : [];
};

/** Groups a role's conversations that ran side by side, or one straight after another. */
function batchesOf(workers: Worker[]): Worker[][] {
  const batches: Worker[][] = [];
  let latest: Call | undefined;
  for (const worker of workers) {
    const joins = latest && (worker.first.index <= latest.index + 1 || overlaps(latest, worker.first));
    if (!joins) batches.push([]);
    batches.at(-1)?.push(worker);
    if (!latest || worker.last.index > latest.index) latest = worker.last;
  }
  return batches.filter(({ length }) => length > 1);
}

function leftOutFault(run: Run, batch: Worker[], readersOf: (call: Call) => Call[]): Fault[] {
  // Calls with one and the same task are samples, of which an app means to keep only some.
  if (unique(batch.map(({ first }) => first.request.system + userText(first))).length < batch.length) return [];
  const deliveries = batch.flatMap(({ last }) => readersOf(last).map((to) => ({ from: last, to })));
  const [merged, ...others] = [...groupBy(deliveries, ({ to }) => turnOf(run, to)?.thread).values()].sort(
    (a, b) => b.length - a.length,
  );
  // Where each reply goes to a reader of its own, nothing is being merged.
  if (!merged || (merged.length === 1 && others.length > 0)) return [];
  const arrived = unique(merged.map(({ from }) => from));
  const { to } = merged.reduce((latest, one) => (one.to.index > latest.to.index ? one : latest));
  const arrivedAnswers = new Set(arrived.map(answerIn));
  const lost = batch
    .filter(({ first, last }) => first.index < to.index && isUnused(run, last))
    .map(({ last }) => last)
    .filter((call) => answerIn(call).length >= MIN_ANSWER_LENGTH && !arrivedAnswers.has(answerIn(call)))
    .filter((call) => plainVerdictOf(call)?.pass !== false);
  const [from] = lost;
  if (!from || roleOfCall(run, to) === roleOfCall(run, from)) return [];
  // An app may pick the best reply, or drop one that says in a few words that it found nothing.
  const shortest = arrived.reduce((least, call) => Math.min(least, answerIn(call).length), Infinity);
  const isParallel = batch.some(({ first }, at) => at > 0 && overlaps(batch[at - 1]?.last ?? first, first));
  const isProved = isParallel && arrived.length > 1 && lost.some((call) => 2 * answerIn(call).length >= shortest);
  const [writer, reader, spent] = [roleNameOf(run, from), roleNameOf(run, to), tokensAndTime(lost)];
  const [got, total] = [count(arrived.length), count(batch.length)];
  return [
    {
      isHint: !isProved,
      what: say(
        `${reader.en} got only ${got} of the ${total} replies of ${writer.en}.`,
        `${writer.zh} 的 ${total} 則回覆中，${reader.zh} 只收到 ${got} 則。`,
      ),
      why: overlaps(from, to)
        ? say('Its request was sent before the missing reply had come in.', '缺少的回覆還沒回來，請求就送出了。')
        : say('What is missing was written, and reached no call.', '缺少的回覆確實寫出來了，卻沒有送到任何呼叫。'),
      spent: { calls: lost },
      cost: say(`${spent.en} went on what was left out.`, `${spent.zh}花在被遺漏的回覆上。`),
      evidence: limitedEvidence(lost.map(answerIn)),
      evidenceTitles: [say('Did not arrive', '沒有送達的內容')],
      advice: say(
        'Look at the code that collects the replies: wait for all of them, and check that none overwrites another.',
        '檢查收集回覆的程式：要等所有回覆都回來，並確認它們不會互相覆蓋。',
      ),
      calls: [to, ...lost],
      handoff: { from: merged[0].from, to: merged[0].to },
    },
  ];
}

function leftOutFaults(run: Run): Fault[] {
  const byWriter = groupBy(handoffsOf(run), ({ from }) => from);
  const readersOf = (call: Call) => unique(byWriter.get(call)?.map(({ to }) => to) ?? []);
  const byRole = groupBy(run.threads.flatMap(workerOf), ({ first }) => roleOfCall(run, first));
  return [...byRole.values()].flatMap(batchesOf).flatMap((batch) => leftOutFault(run, batch, readersOf));
}

function emptySlotFault(run: Run, turn: Turn): Fault[] {
  const slots = emptySlotsIn(turn);
  const [from, to] = [slots.length > 0 ? unusedReplyBefore(run, turn) : null, turn.call];
  if (!from) return [];
  // The place is the reply's own where its label ends with what the earlier role was asked to write.
  const task = (from.request.system || userText(from)).toLowerCase();
  const named = slots.find(({ label }) =>
    task.includes(
      label
        .trim()
        .toLowerCase()
        .replace(/.* (?=\S{4})/, ''),
    ),
  );
  const { label = '', text = '' } = named ?? slots[0] ?? {};
  const [writer, reader, spent] = [roleNameOf(run, from), roleNameOf(run, to), tokensAndTime([from])];
  return [
    {
      isHint: !named,
      what: say(
        `${reader.en} got nothing under “${excerpt(label, 60)}”, and the reply of ${writer.en} reached no call.`,
        `${reader.zh} 收到的「${excerpt(label, 60)}」是空的，而 ${writer.zh} 的回覆沒有送到任何呼叫。`,
      ),
      why: say('The prompt has an empty place, straight after that reply.', '緊接在那則回覆之後的提示詞留著一個空位。'),
      spent: { calls: [from] },
      cost: say(`${spent.en} went on the reply that was not used.`, `${spent.zh}花在沒被用到的回覆上。`),
      evidence: [text, answerIn(from)],
      evidenceTitles: [say('The prompt', '提示詞'), say('Did not arrive', '沒有送達的內容')],
      advice: say(
        'Check that the reply is stored under the key that this prompt reads.',
        '確認回覆存放的鍵，和這個提示詞讀取的鍵相同。',
      ),
      calls: [to, from],
      handoff: { from, to },
    },
  ];
}

export const handoffDropped: Rule = {
  id: 'handoff-dropped',
  severity: 'warning',
  title: say('A reply was not handed on', '有回覆沒有交接下去'),
  find: (run) => [...leftOutFaults(run), ...turnsInOrder(run.threads).flatMap((turn) => emptySlotFault(run, turn))],
};
