import type { Call } from '../../model/call.ts';
import type { Judgement, Run } from '../../model/run.ts';
import { answered } from '../../providers/calls.ts';
import { asObject, asString } from '../../util/json.ts';
import { memoize } from '../../util/memoize.ts';
import { say } from '../../util/text.ts';
import { applyPassTest, type PassReading, parsePassTest } from '../verdicts/pass-test.ts';
import { matchingCalls } from './roles.ts';

const FEEDBACK_KEY = /feedback|reason|critique|comment|explanation|rationale|notes?$/i;

export function verdictOf({ pass, value, written }: PassReading): NonNullable<Judgement['verdict']> {
  const fields = asObject(written);
  const scores = Object.entries(asObject(fields.scores)).filter(
    (entry): entry is [string, number] => typeof entry[1] === 'number',
  );
  const feedback = Object.entries(fields).find(([key, text]) => FEEDBACK_KEY.test(key) && asString(text));
  return {
    scores: Object.fromEntries(scores),
    total: [fields.total, value, fields.score].find((score) => typeof score === 'number') ?? null,
    pass,
    feedback: asString(feedback?.[1]),
  };
}

function judge(run: Run): Judgement[] {
  const judgements = new Map<Call, Judgement>();
  for (const entry of run.checks.roles ?? []) {
    if (entry.passWhen === undefined) continue;
    const test = parsePassTest(entry.passWhen);
    for (const call of matchingCalls(run, entry).filter(answered)) {
      const { text, toolCalls } = call.reply;
      const reading = [text, ...toolCalls.map((tool) => tool.arguments)]
        .map((written) => applyPassTest(test, written))
        .find(Boolean);
      // A judge that calls a tool has given no verdict yet, unless the tool's arguments hold it.
      if (!reading && toolCalls.length > 0) continue;
      // All of a judge's tests must pass, so a rejection overrides an unreadable verdict, and that overrides a pass.
      const earlier = judgements.get(call);
      if (earlier && (earlier.verdict?.pass === false || reading?.pass)) continue;
      const passLine = say(test.source, test.source);
      judgements.set(call, { call, verdict: reading ? verdictOf(reading) : null, passLine, note: null });
    }
  }
  return [...judgements.values()].sort((a, b) => a.call.index - b.call.index);
}

/** What the judges that the user named with `passWhen` said. */
export const namedJudgementsOf = memoize(judge);

/** If the app has a judge of its own, the app's reading of a verdict takes precedence over the user's checks. */
export function judgementsOf(run: Run): Judgement[] {
  const [own, named] = [run.app.judgementsOf?.(run) ?? [], namedJudgementsOf(run)];
  if (own.length === 0 || named.length === 0) return own.length > 0 ? own : named;
  const read = new Set(own.map(({ call }) => call));
  return [...own, ...named.filter(({ call }) => !read.has(call))].sort((a, b) => a.call.index - b.call.index);
}
