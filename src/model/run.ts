// A run, a rule and an app. Each of the three types names the others, so they share this file.
import { sum } from '../util/json.ts';
import { memoize } from '../util/memoize.ts';
import type { Text } from '../util/text.ts';
import type { Call, EndpointPattern } from './call.ts';
import type { Checks } from './checks.ts';
import type { Fault } from './fault.ts';
import type { Prices } from './prices.ts';
import type { Message, Tokens, ToolCall } from './provider.ts';
import { newAction, type Recording } from './recording.ts';
import type { Severity } from './severity.ts';

export interface Role {
  /** The id of one of the app's roles, or `prompt-` and a hash of the system prompt. */
  id: string;
  name: Text;
  /** Its key in a recording's `roleNames`. Unlike `id`, it is the same whatever was filled into the prompt. */
  nameKey: string;
  /** What the user named it, or empty. */
  givenName: string;
  /** The roles that the user merged into it, with the names that they would have alone. Empty for most roles. */
  mergedFrom: Pick<Role, 'nameKey' | 'name'>[];
  calls: Call[];
  models: string[];
  ms: number;
  tokens: Tokens;
}

/** A tool call that the app had to run, with the tool's result. */
export interface TurnTool extends ToolCall {
  /** Null if no later request carries a result. */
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
  /** The turn whose reply this one continues. At the start of a branch, that turn is in another thread. */
  previous: Turn | null;
  /**
   * The messages that the request adds after the earlier reply. A first turn adds all of its messages, and a retry
   * none.
   */
  newMessages: Message[];
  /** Whether the request repeats the earlier reply unchanged. */
  isEchoed: boolean;
  /** What the app added to the earlier reply when it sent that back, such as a tool's result after "Observation:". */
  appended: string;
  /** Whether it replaces the previous turn, as a retry does. */
  isRetry: boolean;
  tools: TurnTool[];
}

/** Calls that continue one conversation. */
export interface Thread {
  index: number;
  turns: Turn[];
}

/** Everything that is derived from a recording. None of it is stored, so old recordings benefit from new code. */
export interface Run {
  recording: Recording;
  app: App;
  /** The user's checks. They are empty if none were given. */
  checks: Checks;
  /** Absent where no price list is at hand, as on a standalone page. No money is then shown. */
  prices?: Prices;
  calls: Call[];
  roles: Role[];
  /** In the order in which they began. Every readable model call is in one thread. */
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
  /** Null if no verdict could be read. Its total is null if the judge gives no score. */
  verdict: { scores: Record<string, number>; total: number | null; pass: boolean; feedback: string } | null;
  /** The condition for passing, as the judge's prompt or the user's checks state it. */
  passLine: Text | null;
  note: Text | null;
}

/** Work that was started but not finished. It is not a finding, but the run must not be shown as clean. */
export interface Unfinished {
  work: string;
  cause: string;
  text: Text;
  /** The last call of that work. */
  call: Call;
}

/** Finds one kind of fault in a run. */
export interface Rule<Own extends Run = Run> {
  id: string;
  /** An error spoils the result or skips a check; a warning wastes something or bends a limit. */
  severity: Severity;
  title: Text;
  /**
   * Rules that report the same fault less precisely. Their finding is dropped if this rule already covers all its
   * calls.
   */
  silences?: string[];
  /** Whether a reply gives the rule anything to check. An experiment leaves other replies out of the rule's rate. */
  appliesTo?(call: Call): boolean;
  /** Identifies what a run's prompts ask the rule to check. A trend compares only runs for which this is equal. */
  testIn?(run: Own): string;
  find(run: Own): Fault[];
}

export interface KnownRole {
  id: string;
  name: Text;
  purpose: Text;
}

/** Recorded text, for the user to read before it is made public. */
export interface Excerpt {
  title: Text;
  lines: string[];
}

/**
 * A plug-in for one app, which adds what the app's traffic alone cannot tell. Every hook is optional. `Own` is the type
 * of its run, with the facts that `derive` adds.
 */
export interface App<Own extends Run = Run> {
  id: string;
  /** Whether a recording that names no app is this app's. */
  recognises?(recording: Recording, calls: Call[]): boolean;
  /** The app's roles. They are shown in this order, whether or not they were called. */
  roles?: KnownRole[];
  /** Returning null leaves the call to be grouped by its prompt. */
  roleOf?(call: Call): string | null;
  derive?(run: Run): Own;
  rules?: Rule<Own>[];
  /** The app's rules that a single reply can break, whatever comes after it. */
  replyRules?: Rule<Own>[];
  /** Hosts of the app's own, which publishing need not hide. */
  publicHosts?: string[];
  /** The app's own services that are not a model's API. */
  endpoints?: EndpointPattern[];
  /** The names of its kinds of action. */
  actionNames?: Record<string, Text>;

  /** Whether a request belongs to the app although it is not a model call. Importing a HAR keeps such requests. */
  ownsRequest?(method: string, url: string): boolean;
  jobsOf?(run: Own): Job[];
  judgementsOf?(run: Own): Judgement[];
  /** The texts that were written for its judge. */
  draftsOf?(run: Own): string[];
  /** Work from before the run that its requests carry, and that would be published with it. */
  earlierWorkIn?(run: Own): Excerpt[];
  unfinishedWork?(run: Own): Unfinished[];
  /** How many messages the run made, where its product is a chat. */
  messagesOf?(run: Own): number;
  /** What the run made, as text. Without it, that is the pipeline's last reply. */
  resultOf?(run: Own): string;
  /** The keys that the app adds to `inspect --json`. */
  inspect?(run: Own): object;
  /** Adds what the app's requests reveal, such as the topic, to a recording that holds only traffic. */
  completed?(run: Own): Recording;
  /** Adds actions, worked out from the calls, to a recording that another tool made. */
  withActions?(run: Own): Recording;
}

const rolesByCall = memoize((roles: Role[]) => {
  const byCall = new Map<Call, Role>();
  for (const role of roles) for (const call of role.calls) byCall.set(call, role);
  return byCall;
});

const turnsByCall = memoize((threads: Thread[]) => {
  const byCall = new Map<Call, Turn>();
  for (const { turns } of threads) for (const turn of turns) byCall.set(turn.call, turn);
  return byCall;
});

export const roleOfCall = (run: Run, call: Call): Role | undefined => rolesByCall(run.roles).get(call);

export const turnOf = (run: Run, call: Call): Turn | undefined => turnsByCall(run.threads).get(call);

export const callsOfRole = (run: Run, id: string): Call[] => run.roles.find((role) => role.id === id)?.calls ?? [];

export const timeOfRun = (run: Run): number => sum(run.roles.map(({ ms }) => ms));

export const jobsOf = (run: Run): Job[] => run.app.jobsOf?.(run) ?? [];

export const unfinishedOf = (run: Run): Unfinished[] => run.app.unfinishedWork?.(run) ?? [];

export const messagesOf = (run: Run): number | null => run.app.messagesOf?.(run) ?? null;

export function withActions(run: Run): Recording {
  const { recording, app } = run;
  if (recording.actions.length > 0) return recording;
  const exchanges = recording.exchanges.map((exchange) => ({ ...exchange, action: 0 }));
  const action = newAction({ kind: 'calls', logRows: recording.logs.length });
  return app.withActions?.(run) ?? { ...recording, exchanges, actions: [action] };
}
