import { bodyDamaged } from './body-damaged.ts';
import { callFailed } from './call-failed.ts';
import { handoffCut } from './handoff-cut.ts';
import { modelSwapped } from './model-swapped.ts';
import { replyEmpty } from './reply-empty.ts';
import { replyTruncated } from './reply-truncated.ts';
import type { Rule } from './rule.ts';

/** The rules for every pipeline. */
export const GENERAL_RULES: Rule[] = [modelSwapped, replyTruncated, replyEmpty, callFailed, bodyDamaged, handoffCut];
