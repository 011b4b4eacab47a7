import type { Rule } from '../analysis/rules/rule.ts';
import type { Text } from '../util/text.ts';
import type { Call, EndpointPattern } from './call.ts';
import { GENERAL_APP_ID } from './general-app.ts';
import type { Recording } from './recording.ts';
import type { Job, Judgement, Run, Unfinished } from './run.ts';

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
 * A plug-in for one app: what is known of it beyond its traffic. Every hook is optional. `Own` is its run, with the facts that
 * `derive` adds.
 */
export interface App<Own extends Run = Run> {
  id: string;
  /** Whether a recording that names no app is this app's. */
  recognises?(recording: Recording, calls: Call[]): boolean;
  /** Shown in this order, whether or not they were called. */
  roles?: KnownRole[];
  /** Null leaves the call to be grouped by its prompt. */
  roleOf?(call: Call): string | null;
  derive?(run: Run): Own;
  rules?: Rule<Own>[];
  /** Those of its rules that one reply can break, whatever comes after it. */
  replyRules?: Rule<Own>[];
  /** Hosts of the app's own, which publishing need not hide. */
  publicHosts?: string[];
  /** Services of the app's own that are no model's API. */
  endpoints?: EndpointPattern[];
  /** The names of its kinds of action. */
  actionNames?: Record<string, Text>;

  /** Whether a request that is no model call is the app's own, and so is kept from a HAR. */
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
  /** Its own keys of `inspect --json`. */
  inspect?(run: Own): object;
  /** The recording with what the app's requests tell of it, for a file that holds only traffic. */
  completed?(run: Own): Recording;
  /** The recording with its actions, worked out from the calls where another tool made it. */
  withActions?(run: Own): Recording;
}

/** Stands for the app of any pipeline that has no plug-in. */
export const GENERAL_APP: App = { id: GENERAL_APP_ID };
