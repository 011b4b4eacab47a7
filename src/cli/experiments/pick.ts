// Finds the call or the role that a flag names. If there is none, the error lists the choices.

import { judgementsOf } from '../../analysis/checks/judges.ts';
import { applyPassTest, parsePassTest } from '../../analysis/verdicts/pass-test.ts';
import { textsOfReply } from '../../experiments/expectation.ts';
import type { Call } from '../../model/call.ts';
import { type Role, type Run, roleOfCall } from '../../model/run.ts';
import { whyNotSendable } from '../../providers/writing/recorded-request.ts';
import { count, excerpt } from '../../util/text.ts';
import { MultilineError } from '../output.ts';

const MOST_NUMBERS = 20;

const isSendable = (call: Call) => whyNotSendable(call) === null;
const sendableRoles = ({ roles }: Run) => roles.filter(({ calls }) => calls.some(isSendable));

function roleLine({ name, calls }: Role): string {
  const numbers = calls.filter(isSendable).map(({ index }) => index);
  const more = numbers.length > MOST_NUMBERS ? ` and ${count(numbers.length - MOST_NUMBERS)} more` : '';
  return `  ${name.en}: call ${numbers.slice(0, MOST_NUMBERS).join(', ')}${more}`;
}

export function callList(run: Run): string[] {
  const lines = sendableRoles(run).map(roleLine);
  return lines.length > 0
    ? ['Calls are numbered from 0, as in inspect and the viewer. These can be sent again:', ...lines]
    : ['None of its calls can be sent again.'];
}

export function pickCall(run: Run, index: number): Call {
  const call = run.calls.find((one) => one.index === index);
  if (call && isSendable(call)) return call;
  const why = call ? `Call ${index}: ${whyNotSendable(call)?.en}` : `It has no call ${index}.`;
  throw new MultilineError([why, ...callList(run)]);
}

/** A one-line description, so that the user can check that the number names the call they meant. */
export function callLine(run: Run, call: Call): string {
  const role = roleOfCall(run, call);
  const place = role ? `${role.name.en}, ${role.calls.indexOf(call) + 1} of ${role.calls.length}` : 'no role';
  const { text, toolCalls, error } = call.reply;
  const tools = toolCalls.map(({ name }) => name).join(', ');
  const reply = error ? 'failed' : tools ? `called ${excerpt(tools, 80)}` : `said "${excerpt(text, 60)}"`;
  return `Call ${call.index}, counted from 0 (${place}), in ${call.api}. As recorded, it ${reply}.`;
}

export function rolesNamed(roles: Role[], given: string): Role[] {
  const wanted = given.trim().toLowerCase();
  const names = ({ id, name, nameKey }: Role) => [id, nameKey, name.en, name.zh].map((one) => one.toLowerCase());
  const ways: ((role: Role) => boolean)[] = [
    (role) => names(role).includes(wanted),
    ({ name }) => [name.en, name.zh].some((one) => one.toLowerCase().includes(wanted)),
    ({ calls }) => calls.some(({ request }) => request.system.includes(given)),
    ({ calls }) => calls.some(({ request }) => request.system.toLowerCase().includes(wanted)),
  ];
  return ways.map((way) => roles.filter(way)).find(({ length }) => length > 0) ?? [];
}

/** The run's own judge, or else the roles whose replies the pass test can read. */
function likelyJudges(run: Run, passWhen: string | undefined): Role[] {
  const roles = sendableRoles(run);
  const judged = judgementsOf(run).at(-1)?.call;
  const known = roles.filter(({ calls }) => judged && calls.includes(judged));
  if (known.length > 0 || passWhen === undefined) return known;
  const test = parsePassTest(passWhen);
  return roles.filter(({ calls }) =>
    calls.some(({ reply }) => textsOfReply(reply).some((one) => applyPassTest(test, one))),
  );
}

export interface JudgeChoice {
  role?: string;
  passWhen?: string;
}

export function pickJudge(run: Run, { role, passWhen }: JudgeChoice): Role {
  const [found, ...others] = role === undefined ? likelyJudges(run, passWhen) : rolesNamed(sendableRoles(run), role);
  if (found && others.length === 0) return found;
  const why =
    role === undefined
      ? 'It is not clear which role of this run is the judge. Pick one with --role.'
      : `${found ? 'More than one role fits' : 'No role fits'} "${role}". Give a role's name, or words from its prompt.`;
  throw new MultilineError([why, ...sendableRoles(run).map(roleLine)]);
}
