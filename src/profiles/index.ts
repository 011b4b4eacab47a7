// The list of apps that we know. An app's views, commands and page hooks have lists of their own.

import { GENERAL, type Profile } from '../analysis/profile.ts';
import { readCallsInSteps, readRunAs } from '../analysis/read-run.ts';
import { GENERAL_RULES } from '../analysis/rules/index.ts';
import type { Rule } from '../analysis/rules/rule.ts';
import type { Run } from '../analysis/run.ts';
import type { Checks } from '../core/checks.ts';
import { PLAIN_CALLS, type Recording } from '../core/recording/types.ts';
import { atOnce, type Steps } from '../core/steps.ts';
import { say, type Text } from '../core/text.ts';
import type { Call } from '../providers/calls.ts';
import { ACTION_NAMES } from './line-chat-maker/action-names.ts';
import { lineChatMaker } from './line-chat-maker/profile.ts';

export const PROFILES: Profile[] = [lineChatMaker];

/** Each id once: a profile may add cases to a general rule. */
export const RULES: Rule[] = [
  ...PROFILES.flatMap(({ rules }) => rules).filter(({ id }) => !GENERAL_RULES.some((general) => general.id === id)),
  ...GENERAL_RULES,
];

/** A profile that this release does not know is read as the general one. */
function profileOf(recording: Recording, calls: Call[]): Profile {
  const { profile: named } = recording;
  return PROFILES.find((profile) => (named ? profile.id === named : profile.recognises(recording, calls))) ?? GENERAL;
}

export function* readRunInSteps(recording: Recording, checks?: Checks): Steps<Run> {
  const calls = yield* readCallsInSteps(recording);
  return readRunAs(profileOf(recording, calls), recording, calls, checks);
}

export const readRun = (recording: Recording, checks?: Checks): Run => atOnce(readRunInSteps(recording, checks));

const NAMES_OF_ACTIONS = new Map([[PLAIN_CALLS, say('Calls', '呼叫')], ...Object.entries(ACTION_NAMES)]);

/** A kind that no profile knows goes by its own name. */
export const actionName = (kind: string): Text => NAMES_OF_ACTIONS.get(kind) ?? say(kind, kind);
