// Runs the rules on a new reply as if it had answered the recorded request. What is asked of a reply is then the same on
// both sides of a rerun, and no edit can switch a rule off.

import { promptsByCall } from '../analysis/checks/roles.ts';
import { findingsOf } from '../analysis/findings/index.ts';
import { appById, readCalls, readRunAs } from '../analysis/read-run.ts';
import { GENERAL_REPLY_RULES } from '../analysis/rules/index.ts';
import type { Rule } from '../analysis/rules/rule.ts';
import type { Call } from '../model/call.ts';
import { type ApiRequest, emptyReply } from '../model/provider.ts';
import { type Exchange, newExchange, newRecording } from '../model/recording.ts';
import type { App } from '../model/run.ts';
import { type Run, turnOf } from '../model/run.ts';
import { readable } from '../providers/calls.ts';
import { readRequest } from '../providers/writing/request.ts';
import { textOf } from '../util/bytes.ts';
import { unique } from '../util/json.ts';
import type { Rerun, RerunTrial } from './bench.ts';
import type { HttpAnswer } from './send.ts';

type Context = Rerun['rerun']['context'];

/**
 * The most characters of earlier calls that are kept. Each request repeats its conversation, so the oldest calls add
 * little.
 */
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
  const { off = [], raise, roles = [] } = run.checks;
  const prompt = promptsByCall(run).get(call) ?? '';
  const replySchemas = roles
    .filter(({ promptContains = '', replySchema }) => replySchema !== undefined && prompt.includes(promptContains))
    .map(({ replySchema }) => replySchema);
  return { profile: run.app.id, calls, off, ...(raise && { raise }), replySchemas };
}

const rulesOf = (app: App): Rule[] => [...(app.replyRules ?? []), ...GENERAL_REPLY_RULES];

/** These compare a reply with what was really sent: the tools that were offered, and the model that was named. */
const ABOUT_WHAT_WAS_SENT = ['tool-unknown', 'model-swapped'];

interface Checked {
  findings: string[];
  unchecked: string[];
}

/** The last call of the thread is `exchange`, read and then passed through `adjust`. */
function check(app: App, context: Context, rules: Rule[], exchange: Exchange, adjust = (call: Call) => call): Checked {
  const exchanges = [...context.calls.slice(0, -1).map(newExchange), exchange];
  const recording = newRecording({ id: 'rerun', exchanges });
  const calls = readCalls(recording, [app]).map((call) => (call.index === exchanges.length - 1 ? adjust(call) : call));
  const last = calls.at(-1);
  const checks = {
    off: context.off,
    raise: context.raise ?? [],
    roles: context.replySchemas.map((replySchema) => ({ replySchema })),
  };
  const found = findingsOf(readRunAs(app, recording, calls, checks), rules);
  const findings = unique(
    found.filter(({ calls: named, atFault = named }) => last && atFault.includes(last)).map(({ rule }) => rule),
  );
  // A rule that crashed gives a finding that names no call.
  const crashed = found.filter(({ calls: named }) => named.length === 0).map(({ rule }) => rule);
  const idle = rules.filter(({ appliesTo }) => last && appliesTo?.(last) === false).map(({ id }) => id);
  return { findings, unchecked: unique([...crashed, ...idle]).filter((rule) => !findings.includes(rule)) };
}

export const rulesBrokenAsRecorded = (run: Run, call: Call): string[] =>
  readable(call) ? check(run.app, contextOf(run, call), rulesOf(run.app), call.exchange).findings : [];

/** A tool that only the change declares has no recorded schema, so both sides are held to its new one. */
function asRecorded({ prompts }: Rerun, call: Call, begun = ''): Call {
  const { request, reply } = call;
  const added = prompts
    .flatMap((side) => readRequest(side.request).tools)
    .filter(({ name }) => !request.tools.some((tool) => tool.name === name));
  return {
    ...call,
    request: { ...request, tools: [...request.tools, ...added] },
    reply: { ...reply, text: begun + reply.text },
  };
}

const recordedExchange = ({ calls }: Context) => newExchange({ url: '', ...calls.at(-1) });
const isAboutWhatWasSent = ({ id }: Rule) => ABOUT_WHAT_WAS_SENT.includes(id);
const sharedRulesOf = (app: App) => rulesOf(app).filter((rule) => !isAboutWhatWasSent(rule));

/** `begun` is the start of the reply, where the request supplied it. */
export function checkReply(apps: App[], bench: Rerun, sent: ApiRequest, answer: HttpAnswer, begun?: string): Checked {
  const { context } = bench.rerun;
  const app = appById(apps, context.profile);
  const exchange = {
    ...recordedExchange(context),
    status: answer.status,
    res: answer.body,
    resHeaders: answer.headers,
  };
  const { tools, model } = readRequest(sent);
  const shared = check(app, context, sharedRulesOf(app), exchange, (call) => asRecorded(bench, call, begun));
  const own = check(app, context, rulesOf(app).filter(isAboutWhatWasSent), exchange, (call) => ({
    ...call,
    request: { ...call.request, tools, model },
  }));
  return { findings: [...shared.findings, ...own.findings], unchecked: [...shared.unchecked, ...own.unchecked] };
}

/** These rules need more than a stored reply keeps, such as its finish reason. No edit of a prompt affects them. */
const NEED_WHOLE_ANSWER = [...ABOUT_WHAT_WAS_SENT, 'reply-truncated', 'reply-empty'];

/** Works the findings out again from the stored replies. */
export function withRepliesRechecked(bench: Rerun, apps: App[]): Rerun {
  const { context } = bench.rerun;
  const app = appById(apps, context.profile);
  const rules = rulesOf(app).filter(({ id }) => !NEED_WHOLE_ANSWER.includes(id));
  const unanswered = { ...recordedExchange(context), status: null, res: '' };
  function recheck(trial: RerunTrial): RerunTrial {
    const { text, toolCalls = [], begun, findings: stored = [] } = trial;
    if (text === null) return trial;
    const reply = { ...emptyReply(), text, toolCalls: toolCalls.map((tool) => ({ id: '', ...tool })) };
    const { findings, unchecked } = check(app, context, rules, unanswered, (call) =>
      asRecorded(bench, { ...call, exchange: { ...unanswered, status: 200 }, reply }, begun),
    );
    return { ...trial, findings: [...findings, ...stored.filter((id) => NEED_WHOLE_ANSWER.includes(id))], unchecked };
  }
  return { ...bench, trials: bench.trials.map(recheck) };
}
