import type { Call } from '../../model/call.ts';
import type { App } from '../../model/run.ts';
import { bodyDamaged } from './body-damaged.ts';
import { callFailed } from './call-failed.ts';
import { checkFailed } from './check-failed.ts';
import { handoffChanged } from './handoff-changed.ts';
import { handoffCut } from './handoff-cut.ts';
import { handoffDropped } from './handoff-dropped.ts';
import { handoffLoop } from './handoff-loop.ts';
import { modelSwapped } from './model-swapped.ts';
import { rejectedWorkUsed } from './rejected-work-used.ts';
import { replyEmpty } from './reply-empty.ts';
import { replyNotJson } from './reply-not-json.ts';
import { replyTruncated } from './reply-truncated.ts';
import type { Rule } from './rule.ts';
import { templateUnfilled } from './template-unfilled.ts';
import { toolArgumentsInvalid } from './tool-arguments-invalid.ts';
import { toolCallAsText } from './tool-call-as-text.ts';
import { toolCallRepeated } from './tool-call-repeated.ts';
import { toolFailed } from './tool-failed.ts';
import { toolResultMissing } from './tool-result-missing.ts';
import { toolUnknown } from './tool-unknown.ts';

/** The rules for every pipeline. */
export const GENERAL_RULES: Rule[] = [
  modelSwapped,
  replyTruncated,
  replyEmpty,
  callFailed,
  bodyDamaged,
  handoffCut,
  handoffChanged,
  handoffDropped,
  handoffLoop,
  toolUnknown,
  toolArgumentsInvalid,
  toolFailed,
  toolCallRepeated,
  toolResultMissing,
  toolCallAsText,
  replyNotJson,
  templateUnfilled,
  rejectedWorkUsed,
  checkFailed,
];

const isAnswer = ({ reply }: Call) => reply.text.trim() !== '' && !reply.refused && reply.toolCalls.length === 0;

/** The rules that a single reply can break. The others are about the request, or about what the app did next. */
export const GENERAL_REPLY_RULES: Rule[] = [
  modelSwapped,
  replyTruncated,
  replyEmpty,
  toolUnknown,
  { ...toolArgumentsInvalid, appliesTo: ({ reply }) => reply.toolCalls.length > 0 },
  { ...replyNotJson, appliesTo: isAnswer },
  { ...checkFailed, appliesTo: ({ reply }) => reply.toolCalls.length === 0 },
];

/** The apps' rules and the general ones. Each id is there once, though an app may add cases to a general rule. */
export const allRules = (apps: App[]): Rule[] => [
  ...apps.flatMap(({ rules = [] }) => rules).filter(({ id }) => !GENERAL_RULES.some((general) => general.id === id)),
  ...GENERAL_RULES,
];
