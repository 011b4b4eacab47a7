// Runs the rules on a new reply, standing where the recorded one stood.

import { promptsByCall } from '../analysis/checks/roles.ts';
import { findingsOf } from '../analysis/findings.ts';
import { GENERAL, type Profile } from '../analysis/profile.ts';
import { readCalls, readRunAs } from '../analysis/read-run.ts';
import { GENERAL_REPLY_RULES } from '../analysis/rules/index.ts';
import type { Rule } from '../analysis/rules/rule.ts';
import { type Run, turnOf } from '../analysis/run.ts';
import { textOf } from '../core/bytes.ts';
import { sameJson, unique } from '../core/json.ts';
import { type Exchange, newExchange, newRecording } from '../core/recording/types.ts';
import { PROFILES } from '../profiles/index.ts';
import { type Call, readable, readCall } from '../providers/calls.ts';
import type { ApiRequest } from '../providers/types.ts';
import type { Rerun } from './bench.ts';
import type { Answer } from './send.ts';

type Context = Rerun['rerun']['context'];

/** Characters of earlier calls. A request repeats its conversation, so the oldest add little. */
const MOST_EARLIER = 1_000_000;

export function contextOf(run: Run, call: Call): Context {
  const stored = ({ exchange: { url, status, req, res } }: Call) => ({
    url,
    status,
    req: textOf(req),
    res: textOf(res),
  });
  const calls = [stored(call)];
  let size = 0;
  for (let turn = turnOf(run, call)?.previous; turn; turn = turn.previous) {
    const earlier = stored(turn.call);
    size += earlier.req.length + earlier.res.length;
    if (size > MOST_EARLIER) break;
    calls.unshift(earlier);
  }
  const { off = [], roles = [] } = run.checks;
  const prompt = promptsByCall(run).get(call) ?? '';
  const replySchemas = roles
    .filter(({ promptContains = '', replySchema }) => replySchema !== undefined && prompt.includes(promptContains))
    .map(({ replySchema }) => replySchema);
  return { profile: run.profile.id, calls, off, replySchemas };
}

const profileOf = (context: Context): Profile => PROFILES.find(({ id }) => id === context.profile) ?? GENERAL;

/** Whether one reply can decide the rule. A rerun says nothing of any other. */
export const countsRule = ({ profile, off }: Pick<Context, 'profile' | 'off'>, rule: string): boolean =>
  !off.includes(rule) &&
  [...(PROFILES.find(({ id }) => id === profile)?.replyRules ?? []), ...GENERAL_REPLY_RULES].some(
    ({ id }) => id === rule,
  );

function brokenByLast(context: Context, exchanges: Exchange[], rules: Rule[]): string[] {
  const recording = newRecording({ id: 'rerun', exchanges });
  const calls = readCalls(recording);
  const last = calls.at(-1);
  const checks = { off: context.off, roles: context.replySchemas.map((replySchema) => ({ replySchema })) };
  return findingsOf(readRunAs(profileOf(context), recording, calls, checks), rules)
    .filter(({ calls: named, atFault = named }) => atFault.some((call) => call === last))
    .map(({ rule }) => rule);
}

const rulesOf = (context: Context) => [...(profileOf(context).replyRules ?? []), ...GENERAL_REPLY_RULES];

export function rulesBrokenAsRecorded(context: Context, call: Call): string[] {
  if (!readable(call)) return [];
  return unique(
    brokenByLast(context, [...context.calls.slice(0, -1).map(newExchange), call.exchange], rulesOf(context)),
  );
}

const conversationOf = ({ request }: Call) => request.messages.filter(({ role }) => !/^(system|developer)$/.test(role));

export function rulesBroken(context: Context, request: ApiRequest, answer: Answer): string[] {
  const earlier = context.calls.map(newExchange);
  const answered = { status: answer.status, res: answer.body, resHeaders: answer.headers };
  const asRecorded = newExchange({ url: request.url, ...earlier.pop(), ...answered });
  const asSent = newExchange({ url: request.url, req: JSON.stringify(request.body), ...answered });
  const [before, now] = [readCall(asRecorded, 0), readCall(asSent, 0)];
  // Earlier calls tell of another conversation once its messages are edited.
  const history = sameJson(conversationOf(before), conversationOf(now)) ? earlier : [];
  const { roleOf, replyRules = [] } = profileOf(context);
  if (roleOf(before) === roleOf(now)) return unique(brokenByLast(context, [...history, asSent], rulesOf(context)));
  // A profile knows a role by its prompt. Its rules must not fall silent, as if mended, because that was reworded.
  const own = brokenByLast(context, [...earlier, asRecorded], replyRules);
  const silenced = replyRules.filter(({ id }) => own.includes(id)).flatMap(({ silences = [] }) => silences);
  const general = brokenByLast(context, [...history, asSent], GENERAL_REPLY_RULES);
  return unique([...own, ...general.filter((rule) => !silenced.includes(rule))]);
}
