import type { Run } from '../../model/run.ts';
import { count, excerpt, plural, say, type Text } from '../../util/text.ts';
import { tokenSumOf } from '../tokens/sum.ts';
import { spendingOf, unpricedCalls } from './budget.ts';
import { namedJudgementsOf } from './judges.ts';
import { matchingCalls } from './roles.ts';

/** A check that could not be made. It is not a finding, but must not be mistaken for a check that passed. */
export interface Unchecked {
  /** Its place in the checks file. */
  key: string;
  text: Text;
}

function uncheckedBudgets(run: Run): Unchecked[] {
  if (!run.checks.budget) return [];
  const [{ tokens, dollars }, spent] = [run.checks.budget, spendingOf(run)];
  const [known, unknown] = [spent.tokens, tokenSumOf(run.calls).unknown];
  const found: Unchecked[] = [];
  if (tokens !== undefined && unknown > 0 && known <= tokens)
    found.push({
      key: 'budget.tokens',
      text: say(
        `The token budget could not be checked: usage is unknown for ${plural(unknown, 'call')}.`,
        `無法檢查 token 預算：有 ${count(unknown)} 次呼叫的用量不明。`,
      ),
    });
  const unpriced = dollars === undefined ? 0 : unpricedCalls(run);
  if (dollars !== undefined && unpriced > 0 && spent.dollars <= dollars)
    found.push({
      key: 'budget.dollars',
      text: run.prices
        ? say(
            `The dollar budget could not be checked: the cost is unknown for ${plural(unpriced, 'call')}.`,
            `無法檢查金額預算：有 ${count(unpriced)} 次呼叫的費用不明。`,
          )
        : say(
            'The dollar budget could not be checked: no prices are loaded here.',
            '無法檢查金額預算：這裡沒有載入價格。',
          ),
    });
  return found;
}

function uncheckedRoles(run: Run): Unchecked[] {
  const unread = new Set(namedJudgementsOf(run).flatMap(({ call, verdict }) => (verdict ? [] : [call])));
  return (run.checks.roles ?? []).flatMap((entry, at) => {
    const [calls, words] = [matchingCalls(run, entry), excerpt(entry.promptContains ?? '', 60)];
    if (calls.length === 0) {
      const text = say(`No role's prompt contains "${words}".`, `沒有任何角色的提示含有「${words}」。`);
      return [{ key: `roles[${at}].promptContains`, text }];
    }
    const missed = calls.filter((call) => unread.has(call)).length;
    if (entry.passWhen === undefined || missed === 0) return [];
    const text = say(
      `"${entry.passWhen}" could read no verdict in ${plural(missed, 'call')}.`,
      `有 ${count(missed)} 次呼叫無法用「${entry.passWhen}」讀出評審結果。`,
    );
    return [{ key: `roles[${at}].passWhen`, text }];
  });
}

export const uncheckedOf = (run: Run): Unchecked[] => [...uncheckedBudgets(run), ...uncheckedRoles(run)];
