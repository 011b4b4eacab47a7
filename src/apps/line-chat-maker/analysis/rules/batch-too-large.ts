import { say } from '../../../../util/text.ts';
import { MAX_BATCH } from '../executor/script.ts';
import { writesOf } from '../executor/steps.ts';
import type { AppRule } from '../run.ts';

export const batchTooLarge: AppRule = {
  id: 'batch-too-large',
  severity: 'warning',
  title: say('A batch was too large', '單批訊息太多'),
  find: ({ steps }) =>
    writesOf(steps)
      .filter(({ tool }) => tool.name === 'append_messages' && tool.sent > MAX_BATCH)
      .map(({ step, tool }) => ({
        what: say(
          `One append_messages carried ${tool.sent} messages; the prompt allows ${MAX_BATCH}.`,
          `一次 append_messages 帶了 ${tool.sent} 則訊息，提示只允許 ${MAX_BATCH} 則。`,
        ),
        why: say(
          "The limit stands only in the prompt, not in the tool's schema.",
          '上限只寫在提示裡，工具的 schema 沒有限制。',
        ),
        cost: say(
          'The app accepted it, but long arguments are where a model breaks its JSON.',
          '應用程式收下了，但參數越長，模型越容易把 JSON 寫壞。',
        ),
        evidence: [tool.arguments],
        advice: say(
          `Put "maxItems": ${MAX_BATCH} on messages in the tool's schema, or refuse a longer batch.`,
          `在工具 schema 的 messages 加上 "maxItems": ${MAX_BATCH}，或拒收更長的批次。`,
        ),
        calls: [step.call],
      })),
};
