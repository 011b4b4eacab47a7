import { unique } from '../util/json.ts';
import { say, type Text } from '../util/text.ts';
import type { Trial } from './bench.ts';

/**
 * Warns if the changed replies call other tools, or none. They then break none of the same rules, which can look like a
 * fix.
 */
export function otherWorkNote(trials: Trial[]): Text | null {
  const [before = [], after = []] = [0, 1].map((side) =>
    trials
      .filter(({ prompt, text }) => prompt === side && text !== null)
      .map(({ toolCalls = [] }) =>
        unique(toolCalls.map(({ name }) => name))
          .sort()
          .join(' + '),
      ),
  );
  const others = after.filter((tools) => !before.includes(tools));
  if (before.length === 0 || others.length === 0) return null;
  const named = (none: string) =>
    unique(others)
      .map((tools) => tools || none)
      .join(', ');
  return say(
    `${others.length} of ${after.length} changed replies used other tools than any reply as recorded: ${named('no tool')}. A rule can fall silent because the work was not done, so read them.`,
    `修改後的 ${after.length} 則回覆中，有 ${others.length} 則用的工具和照原樣的回覆都不同：${named('沒有用工具')}。規則沒觸發也可能是因為工作根本沒做，請讀一下回覆。`,
  );
}
