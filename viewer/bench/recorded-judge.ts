// Taking a judge and its cases from a role of a recorded run.

import { judgementsOf } from '../../src/analysis/checks/judges.ts';
import { matchingRoles } from '../../src/analysis/checks/roles.ts';
import { titleOf } from '../../src/analysis/overview/titles.ts';
import { templateCallOf, usableCalls } from '../../src/experiments/judge-calls.ts';
import { templateOf } from '../../src/experiments/requests.ts';
import { type Role, type Run, roleOfCall } from '../../src/model/run.ts';
import { answered, modelOf } from '../../src/providers/calls.ts';
import { suggestedBaseUrl } from '../../src/providers/writing/address.ts';
import { requestOf } from '../../src/providers/writing/recorded-request.ts';
import { inputOf } from '../../src/providers/writing/request.ts';
import { unique } from '../../src/util/json.ts';
import { excerpt } from '../../src/util/text.ts';
import { addPrompt, MAX_REPLIES, newDraft, replyTextOf, updateDraft } from './draft.ts';
import { fieldsIn, passesTest, problemWithTest } from './pass-fields.ts';

const repliesOf = ({ calls }: Role): string[] =>
  calls.filter(answered).map(({ reply }) => replyTextOf(reply.text, reply.toolCalls));

export const shortNameOf = (run: Run): string => excerpt(titleOf(run.recording), 16);

export const usableRoles = (run: Run): Role[] => run.roles.filter((role) => usableCalls(role).length > 0);

/** The known judge, or else the last role that answers in JSON. */
export function likeliestJudge(run: Run, roles: Role[]): Role | undefined {
  const known = judgementsOf(run).at(-1)?.call;
  return (
    roles.find((role) => known && role === roleOfCall(run, known)) ??
    roles.findLast(({ calls }) => calls.some(({ reply }) => fieldsIn(reply.text).length > 0)) ??
    roles.at(-1)
  );
}

export const inputsOf = (role: Role): string[] => unique(usableCalls(role).map((call) => inputOf(requestOf(call))));

export const promptVaries = (role: Role): boolean => unique(role.calls.map(({ request }) => request.system)).length > 1;

export function takeJudge(run: Run, role: Role): void {
  const call = templateCallOf(run, role);
  if (!call) return;
  const [request, replies, { passWhen: before, prompts }] = [requestOf(call), repliesOf(role), newDraft.value];
  const checked = run.checks.roles?.find((entry) => entry.passWhen && matchingRoles(run, entry).includes(role));
  const stillReads =
    before.trim() && !problemWithTest(before) && replies.some((reply) => passesTest(before, reply) !== null);
  updateDraft(newDraft, {
    template: templateOf(run, call),
    api: request.api,
    model: modelOf(call),
    baseUrl: suggestedBaseUrl(request),
    replies: replies.slice(0, MAX_REPLIES),
    passWhen: stillReads ? before : (checked?.passWhen ?? ''),
  });
  const text = call.request.system;
  if (!prompts.some((one) => one.text === text)) addPrompt(newDraft, { name: shortNameOf(run), text });
}
