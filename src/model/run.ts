import { namedJudgementsOf } from '../analysis/checks/judges.ts';
import { sum } from '../util/json.ts';
import type { Text } from '../util/text.ts';
import type { App } from './app.ts';
import type { Call } from './call.ts';
import type { Checks } from './checks.ts';
import type { Prices } from './prices.ts';
import type { Message, Tokens, ToolCall } from './provider.ts';
import { newAction, type Recording } from './recording.ts';

export interface Role {
  /** One of the profile's, or `prompt-` and a hash of the system prompt. */
  id: string;
  name: Text;
  /** Its key in a recording's `roleNames`. Unlike `id`, it is the same whatever was filled into the prompt. */
  nameKey: string;
  /** What the user named it, or empty. */
  givenName: string;
  calls: Call[];
  models: string[];
  ms: number;
  tokens: Tokens;
}

/** A tool call that the app had to run, with what it answered. */
export interface TurnTool extends ToolCall {
  /** Null where no later request carries one. */
  result: string | null;
  /** Whether the app marked the result as a failure. */
  isError: boolean;
  /** The call whose request first carried the result. */
  resultCall: Call | null;
}

/** A call, as a step of its conversation. */
export interface Turn {
  call: Call;
  /** The index of its thread. */
  thread: number;
  /** The turn whose reply it goes on from. At the start of a branch, that is in another thread. */
  previous: Turn | null;
  /** What the request adds, without the echo of the earlier reply: all for an opening, nothing for a plain retry. */
  news: Message[];
  /** Whether it takes the place of the turn before it. */
  isRetry: boolean;
  tools: TurnTool[];
}

/** Calls that continue one conversation. */
export interface Thread {
  index: number;
  turns: Turn[];
}

/** All that can be derived from a recording. None of it is stored, so old recordings gain from new code. */
export interface Run {
  recording: Recording;
  app: App;
  /** The user's own. Empty where none were given. */
  checks: Checks;
  /** Absent where no price list is at hand, as on a standalone page. No money is then shown. */
  prices?: Prices;
  calls: Call[];
  roles: Role[];
  /** In the order begun. Every call to a model that we can read is in one. */
  threads: Thread[];
}

/** One piece of work that takes several calls and the waits between them, such as a picture that is polled for. */
export interface Job {
  calls: Call[];
  ms: number;
}

/** What a judge said of a draft. */
export interface Judgement {
  call: Call;
  /** Null where none could be read. Its total is null where the judge gives no score. */
  verdict: { scores: Record<string, number>; total: number | null; pass: boolean; feedback: string } | null;
  /** The pass line that the judge's prompt or the user's checks state. */
  passLine: Text | null;
  note: Text | null;
}

/** Work that was begun and not seen through. It is no finding, but a run that has some must not pass for clean. */
export interface Unfinished {
  work: string;
  cause: string;
  text: Text;
  /** The last call of that work. */
  call: Call;
}

/** A look-up by call that is built once for each list. */
function byCall<Item extends object, Value>(entriesOf: (item: Item) => [Call, Value][]) {
  const maps = new WeakMap<Item[], Map<Call, Value>>();
  return (items: Item[], call: Call): Value | undefined => {
    if (!maps.has(items)) maps.set(items, new Map(items.flatMap(entriesOf)));
    return maps.get(items)?.get(call);
  };
}

const roleIn = byCall((role: Role) => role.calls.map((call): [Call, Role] => [call, role]));
const turnIn = byCall(({ turns }: Thread) => turns.map((turn): [Call, Turn] => [turn.call, turn]));

export const roleOfCall = (run: Run, call: Call): Role | undefined => roleIn(run.roles, call);

export const turnOf = (run: Run, call: Call): Turn | undefined => turnIn(run.threads, call);

export const callsOfRole = (run: Run, id: string): Call[] => run.roles.find((role) => role.id === id)?.calls ?? [];

export const timeOfRun = (run: Run): number => sum(run.roles.map(({ ms }) => ms));

export const jobsOf = (run: Run): Job[] => run.app.jobsOf?.(run) ?? [];

/** Where the profile knows a judge, its reading stands: that is how the app read the verdict. */
export function judgementsOf(run: Run): Judgement[] {
  const [own, named] = [run.app.judgementsOf?.(run) ?? [], namedJudgementsOf(run)];
  if (own.length === 0 || named.length === 0) return own.length > 0 ? own : named;
  const read = new Set(own.map(({ call }) => call));
  return [...own, ...named.filter(({ call }) => !read.has(call))].sort((a, b) => a.call.index - b.call.index);
}

export const unfinishedOf = (run: Run): Unfinished[] => run.app.unfinishedWork?.(run) ?? [];

export const messagesOf = (run: Run): number | null => run.app.messagesOf?.(run) ?? null;

export function withActions(run: Run): Recording {
  const { recording, app } = run;
  if (recording.actions.length > 0) return recording;
  const exchanges = recording.exchanges.map((exchange) => ({ ...exchange, action: 0 }));
  const action = newAction({ kind: 'calls', logRows: recording.logs.length });
  return app.withActions?.(run) ?? { ...recording, exchanges, actions: [action] };
}
