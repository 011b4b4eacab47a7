// The list of apps, and the general readers bound to it. Only entry points import this folder: lower layers are handed the list.

import { readRunAmong } from '../analysis/read-run.ts';
import { allRules } from '../analysis/rules/index.ts';
import type { Rule } from '../analysis/rules/rule.ts';
import type { ThreadReader } from '../analysis/threads/index.ts';
import type { Checks } from '../model/checks.ts';
import { PLAIN_CALLS, type Recording } from '../model/recording.ts';
import type { App, Run } from '../model/run.ts';
import { say, type Text } from '../util/text.ts';
import { runToEnd, type Steps } from '../util/time-slicing.ts';
import { lineChatMaker } from './line-chat-maker/analysis/index.ts';

export const APPS: App[] = [lineChatMaker];

export const RULES: Rule[] = allRules(APPS);

export const readRunInSteps = (recording: Recording, checks?: Checks, readThreads?: ThreadReader): Steps<Run> =>
  readRunAmong(APPS, recording, checks, readThreads);

export const readRun = (recording: Recording, checks?: Checks): Run => runToEnd(readRunInSteps(recording, checks));

const ACTION_NAMES = new Map([
  [PLAIN_CALLS, say('Calls', '呼叫')],
  ...APPS.flatMap(({ actionNames = {} }) => Object.entries(actionNames)),
]);

/** A kind that no app knows goes by its own name. */
export const actionName = (kind: string): Text => ACTION_NAMES.get(kind) ?? say(kind, kind);
