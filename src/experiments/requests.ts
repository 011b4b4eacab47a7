// What a bench sends, and how a recorded judge becomes one.

import type { Call } from '../model/call.ts';
import type { ApiRequest } from '../model/provider.ts';
import { type Run, roleOfCall } from '../model/run.ts';
import { checkedRequest, requestOf, warningsAbout } from '../providers/writing/recorded-request.ts';
import { freshRequest, inputOf, withInput, withParts } from '../providers/writing/request.ts';
import { breaksSignatures, withoutSignedReasoning } from '../providers/writing/signed-reasoning.ts';
import { say, type Text } from '../util/text.ts';
import { apiOf, type BenchPlan, isRerun, type Question, questionsOf, type Source, type Template } from './bench.ts';
import { expectationHint } from './progress.ts';

/** If a change invalidates the signed reasoning on one side, it is removed from both, so that they stay comparable. */
function dropsReasoning(plan: BenchPlan): boolean {
  if (!isRerun(plan)) return true;
  const [recorded, ...changed] = plan.prompts;
  return changed.some(({ request }) => recorded && breaksSignatures(recorded.request, request));
}

function requestAsWritten(plan: BenchPlan, question: Question): ApiRequest {
  if (isRerun(plan)) {
    const side = plan.prompts[question.prompt];
    if (!side) throw new RangeError(`The rerun has no side ${question.prompt}.`);
    return side.request;
  }
  const { model, template } = plan;
  const system = plan.prompts[question.prompt]?.text ?? '';
  const input = plan.cases[question.case ?? 0]?.script ?? '';
  return template?.request.api === apiOf(plan)
    ? withParts(withInput(template.request, input), { model, system })
    : freshRequest(apiOf(plan), { model, system, input });
}

export function requestFor(plan: BenchPlan, question: Question): ApiRequest {
  const request = checkedRequest(requestAsWritten(plan, question));
  return dropsReasoning(plan) ? withoutSignedReasoning(request) : request;
}

const REASONING_DROPPED = say(
  "The model's earlier reasoning is signed for the recorded request, so it is left out of every call, on both sides.",
  '模型先前的思考內容只對錄到的請求有效，所以兩邊的每次呼叫都不會帶上它。',
);

/** What to say before the first call. It throws a `UserError` for a request that its provider would refuse. */
export function warningsBefore(plan: BenchPlan): Text[] {
  const requests = (questionsOf(plan)[0] ?? []).map((question) => checkedRequest(requestAsWritten(plan, question)));
  const isDropped = dropsReasoning(plan) && requests.some((request) => withoutSignedReasoning(request) !== request);
  const warnings = [
    ...requests.flatMap(warningsAbout),
    isDropped ? REASONING_DROPPED : null,
    isRerun(plan) ? null : expectationHint(plan),
  ].filter((text) => text !== null);
  return [...new Map(warnings.map((text) => [text.en, text])).values()];
}

export function benchSourceOf(run: Run, call: Call): Source {
  const role = roleOfCall(run, call);
  const { id, name } = run.recording;
  return { runId: id, runName: name, call: call.index, role: role ? role.givenName || role.name.en : '' };
}

/** Throws a `UserError` where the call cannot be sent again, or has no input that a case could replace. */
export function templateOf(run: Run, call: Call): Template {
  const request = requestOf(call);
  const { usage } = call.reply;
  return {
    request: withInput(request, inputOf(request)),
    source: benchSourceOf(run, call),
    ...(usage && { usage: { input: usage.input, output: usage.output } }),
  };
}
