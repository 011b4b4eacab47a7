// The list of apps, and the general readers bound to it. Only entry points import this folder: lower layers are handed the list.

import type { App } from '../analysis/profile.ts';
import { readRunAmong } from '../analysis/read-run.ts';
import { allRules } from '../analysis/rules/index.ts';
import type { Rule } from '../analysis/rules/rule.ts';
import type { Run } from '../analysis/run.ts';
import type { Checks } from '../core/checks.ts';
import { PLAIN_CALLS, type Recording } from '../core/recording/types.ts';
import { atOnce, type Steps } from '../core/steps.ts';
import { say, type Text } from '../core/text.ts';
import { lineChatMaker } from './line-chat-maker/profile.ts';

export const APPS: App[] = [lineChatMaker];

export const RULES: Rule[] = allRules(APPS);

export const readRunInSteps = (recording: Recording, checks?: Checks): Steps<Run> =>
  readRunAmong(APPS, recording, checks);

export const readRun = (recording: Recording, checks?: Checks): Run => atOnce(readRunInSteps(recording, checks));

const ACTION_NAMES = new Map([
  [PLAIN_CALLS, say('Calls', '呼叫')],
  ...APPS.flatMap(({ actionNames = {} }) => Object.entries(actionNames)),
]);

/** A kind that no app knows goes by its own name. */
export const actionName = (kind: string): Text => ACTION_NAMES.get(kind) ?? say(kind, kind);
