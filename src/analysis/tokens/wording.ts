// The sentences about tokens that the viewer and the terminal share.
import { count, excerpt, plural, say, type Text } from '../../util/text.ts';
import { heavyTools, spentBy, type TokenUse, type ToolSpending } from './usage.ts';

const LONGEST_NAME = 60;

/** A share as a percentage, which is never rounded to 100% or 0% unless it is exactly that. */
export function shareOf(part: number, whole: number): string {
  const rounded = whole > 0 ? Math.round((100 * part) / whole) : 0;
  if (rounded === 0 && part > 0) return '<1%';
  return rounded === 100 && part < whole ? '>99%' : `${rounded}%`;
}

export function stepsName({ kind, tool }: ToolSpending): Text {
  if (kind === 'none') return say('No tool', '沒有呼叫工具');
  if (kind === 'unread') return say('In an unknown API', '不認得的 API');
  if (kind === 'mixed') return say('Several tools at once', '同時呼叫多種工具');
  const name = excerpt(tool ?? '', LONGEST_NAME);
  return say(`Only ${name}`, `只呼叫 ${name}`);
}

export interface Highlight {
  share: string;
  /** It follows the share. */
  what: Text;
  detail: Text;
}

/** What stands out: each heavy tool, then the history. */
export function highlightsOf(use: TokenUse): Highlight[] {
  const { tokens, unknown } = use.total;
  if (!tokens) return [];
  const whole = spentBy(use.total);
  const all = unknown > 0 ? say('the known tokens', '已知 token') : say('all tokens', ' token');
  const tools = heavyTools(use).map((group) => {
    const [name, steps] = [excerpt(group.tool ?? '', LONGEST_NAME), group.calls.length - group.unknown];
    const { input = 0, output = 0 } = group.tokens ?? {};
    return {
      share: shareOf(spentBy(group), whole),
      what: say(`of ${all.en} went on steps that only call ${name}`, `的${all.zh} 花在只呼叫 ${name} 的步驟`),
      detail: say(
        `${plural(steps, 'step')} read ${plural(input, 'token')} to write ${count(output)}.`,
        `${count(steps)} 個步驟讀了 ${count(input)} 個 token，寫出 ${count(output)} 個。`,
      ),
    };
  });
  if (tokens.sentAgain === 0) return tools;
  const about = tokens.estimated > 0 ? say(' (estimated)', '（估計）') : say('', '');
  const roughly = tokens.estimated > 0 ? say('about ', '約') : say('', '');
  const history = {
    share: shareOf(tokens.sentAgain, whole),
    what: say(`of ${all.en} were history sent again${about.en}`, `的${all.zh} 是重送的歷史內容${about.zh}`),
    detail: say(
      `Of ${plural(tokens.input, 'token')} in, ${roughly.en}${count(tokens.new)} ${tokens.new === 1 ? 'was' : 'were'} new.`,
      `輸入的 ${count(tokens.input)} 個 token 中，${roughly.zh}有 ${count(tokens.new)} 個是新內容。`,
    ),
  };
  return [...tools, history];
}
