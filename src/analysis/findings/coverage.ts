// What the rules looked for in a run, and which of the user's own checks would see more.

import type { Run } from '../../model/run.ts';
import { readable } from '../../providers/calls.ts';
import { excerpt, say, type Text } from '../../util/text.ts';
import { judgementsOf } from '../checks/judges.ts';
import { matchingCalls } from '../checks/roles.ts';
import { jsonValuesIn } from '../text/json-in-text.ts';

export const LOOKED_FOR = say(
  'The rules look for failed calls, unusable replies, tool errors, unfilled prompts, loops and broken hand-offs. They cannot tell whether an answer is right.',
  '規則會尋找失敗的呼叫、無法使用的回覆、工具錯誤、沒填好的提示詞、迴圈，以及出錯的交接，但無法判斷答案是否正確。',
);

export interface SuggestedCheck {
  /** Its key in a checks file. */
  key: 'passWhen' | 'replySchema' | 'budget';
  text: Text;
}

/** The checks that this run could use and does not have, the most useful first. */
export function suggestedChecks(run: Run): SuggestedCheck[] {
  const { budget, roles: entries = [] } = run.checks;
  const covered = new Set([
    ...entries.flatMap((entry) => (entry.replySchema === undefined ? [] : matchingCalls(run, entry))),
    ...judgementsOf(run).map(({ call }) => call),
  ]);
  const writesJson = run.roles.find(({ calls }) => {
    const last = calls.findLast(readable);
    if (!last || covered.has(last) || last.request.wantsJson?.schema) return false;
    return jsonValuesIn(last.reply.text).some((value) => typeof value === 'object');
  });
  const suggestions: SuggestedCheck[] = [];
  if (writesJson) {
    const [en, zh] = [excerpt(writesJson.name.en, 60), excerpt(writesJson.name.zh, 60)];
    const text = say(
      `Give a schema for the JSON of ${en}, to catch a missing or wrong field.`,
      `為 ${zh} 的 JSON 指定 schema，就能發現缺少或錯誤的欄位。`,
    );
    suggestions.push({ key: 'replySchema', text });
  }
  if (writesJson && run.roles.length > 1 && judgementsOf(run).length === 0) {
    const text = say(
      'If a role gives scores, say what passes, to catch low-scoring work that goes on.',
      '如果有角色負責評分，請寫明通過的條件，就能發現低分卻被採用的內容。',
    );
    suggestions.push({ key: 'passWhen', text });
  }
  if (!budget) {
    const text = say(
      'Set a budget, to catch a run that takes more calls, tokens or money than usual.',
      '設定預算，就能發現呼叫次數、token 或費用超出平常的跑程。',
    );
    suggestions.push({ key: 'budget', text });
  }
  return suggestions;
}
