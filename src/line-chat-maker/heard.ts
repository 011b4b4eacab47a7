// The app reads a reply more narrowly than we do, and what it did follows from what it read.
import { answered, type Call } from '../core/calls.ts';
import { parseJson } from '../core/json.ts';
import type { ToolCall } from '../core/providers/types.ts';

/** A reply's text as the app has it: only a string under `content` counts. */
export const textHeard = (call: Call): string =>
  answered(call) && !call.reply.textCameAs ? call.reply.text.trim() : '';

/** A tool call's arguments as the app has them, or undefined where it could not parse them. */
export const argumentsHeard = (toolCall: ToolCall): unknown =>
  toolCall.cameAsObject ? undefined : parseJson(toolCall.arguments || '{}');
