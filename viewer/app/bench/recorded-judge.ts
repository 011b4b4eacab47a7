// Taking a judge and its cases from a role of a recorded run.
import { rolesPicked } from '../../../src/analysis/checks/roles.ts';
import { judgementsOf, type Role, type Run, roleOfCall, turnOf } from '../../../src/analysis/run.ts';
import { titleOf } from '../../../src/analysis/titles.ts';
import { unique } from '../../../src/core/json.ts';
import { excerpt } from '../../../src/core/text.ts';
import { templateOf } from '../../../src/experiments/requests.ts';
import { suggestedBaseUrl } from '../../../src/providers/address.ts';
import { answered, type Call, modelOf } from '../../../src/providers/calls.ts';
import { requestOf, whyNotSendable } from '../../../src/providers/recorded-request.ts';
import { inputOf } from '../../../src/providers/request.ts';
import { addPrompt, change, MOST_REPLIES, newDraft, writtenIn } from './draft.ts';
import { fieldsIn, passesTest, problemWithTest } from './pass-fields.ts';

const usableCalls = ({ calls }: Role): Call[] =>
  calls.filter((call) => !whyNotSendable(call) && inputOf(requestOf(call)) !== '');

const repliesOf = ({ calls }: Role): string[] =>
  calls.filter(answered).map(({ reply }) => writtenIn(reply.text, reply.toolCalls));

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
  const calls = usableCalls(role);
  // A call that goes on from another would bring that one's input and verdict into every case.
  const openings = calls.filter((one) => !turnOf(run, one)?.previous);
  const call = openings.findLast(answered) ?? openings.at(-1) ?? calls.at(-1);
  if (!call) return;
  const [request, replies, { passWhen: before, prompts }] = [requestOf(call), repliesOf(role), newDraft.value];
  const checked = run.checks.roles?.find((entry) => entry.passWhen && rolesPicked(run, entry).includes(role));
  const stillReads =
    before.trim() && !problemWithTest(before) && replies.some((reply) => passesTest(before, reply) !== null);
  change(newDraft, {
    template: templateOf(run, call),
    api: request.api,
    model: modelOf(call),
    baseUrl: suggestedBaseUrl(request),
    replies: replies.slice(0, MOST_REPLIES),
    passWhen: stillReads ? before : (checked?.passWhen ?? ''),
  });
  const text = call.request.system;
  if (!prompts.some((one) => one.text === text)) addPrompt(newDraft, { name: shortNameOf(run), text });
}
