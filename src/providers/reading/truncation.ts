import type { Choice, ModelReply } from '../../model/provider.ts';
import { memoize } from '../../util/memoize.ts';

/** Why an answer stopped before the model had finished it. */
export type Cut = 'limit' | 'filter' | 'provider' | 'stream';

const REASONS: [Cut, RegExp][] = [
  [
    'limit',
    /^(length|continuation|model_length|max_(output_)?tokens|model_context_window_exceeded|error_limit|budget_exceeded)$/i,
  ],
  [
    'filter',
    /^(content[_-]filter(ed)?|error_toxic|refusal|sensitive|guardrail_intervened|(image_)?(safety|recitation|prohibited_content)|blocklist|spii|language|model_armor)$/i,
  ],
  [
    'provider',
    /^(error|network_error|abort|(server_)?timeout|schema_enforcement_failed|insufficient_system_resource|incomplete|cancelled|(image_)?other|malformed_(function_call|tool_use|model_output)|unexpected_tool_call|too_many_tool_calls)$/i,
  ],
];

/** The first of a reply's choices that was cut, and how. */
export const cutIn = memoize((reply: ModelReply): { cut: Cut; choice: Choice } | null => {
  if (reply.continued) return null;
  for (const choice of [reply, ...reply.otherChoices]) {
    const cut = REASONS.find(([, reasons]) => reasons.test(choice.finishReason))?.[0];
    if (cut) return { cut, choice };
  }
  return reply.endedEarly ? { cut: 'stream', choice: reply } : null;
});
