// The sentences about a comparison that the viewer and the terminal share.
import { count, say, type Text } from '../../util/text.ts';
import { type Cause, causesOf, type PairedStep } from './steps.ts';

export const CAUSE_NAMES: Record<Cause, Text> = {
  prompt: say('Prompt', '提示'),
  tools: say('Tools', '工具'),
  settings: say('Model or settings', '模型或設定'),
  input: say('Input', '輸入'),
  history: say('Earlier messages', '先前的訊息'),
  reply: say('Reply', '回覆'),
  added: say('New call', '多出的呼叫'),
  removed: say('No longer made', '不再呼叫'),
};

const REASONS: Record<Cause, Text> = {
  prompt: say('The prompt changed.', '提示改了。'),
  tools: say('The tools changed.', '工具改了。'),
  settings: say('The model or a setting changed.', '模型或設定改了。'),
  input: say('It was given other input.', '收到的輸入不同。'),
  history: say('Another part of the messages differs.', '訊息的其他部分不同。'),
  reply: say('The request was the same, and only the reply differs.', '請求相同，只有回覆不同。'),
  added: say('Only the second run made this call.', '只有第二次跑程有這次呼叫。'),
  removed: say('Only the first run made this call.', '只有第一次跑程有這次呼叫。'),
};

/** Why a step's two calls differ. Where the request changed, a changed reply needs no other reason. */
export function reasonsOf(step: PairedStep): Text[] {
  const causes = causesOf(step);
  const inRequest = causes.filter((cause) => cause !== 'reply');
  const reasons = (inRequest.length > 0 ? inRequest : causes).map((cause) => REASONS[cause]);
  const only = step.a && step.b ? undefined : (step.a ?? step.b);
  if (only) return only.reply.error ? [...reasons, say('It failed.', '它失敗了。')] : reasons;
  return causes.includes('reply') ? reasons : [...reasons, say('The reply stayed the same.', '回覆沒有變。')];
}

export const NO_DIFFERENCE = say(
  'The runs do not differ: every recorded request and reply is the same, apart from ids, temporary folders and the current date.',
  '兩次跑程沒有分歧：除了 ID、暫存資料夾和隨時間改變的日期，錄到的請求與回覆都相同。',
);

export const SAME_SETUP = say('Prompts, tools, models and findings are the same.', '提示、工具、模型與發現都相同。');

export function verdictText(verdict: { pass: boolean; total: number | null } | null): Text {
  if (!verdict) return say('unread', '未讀到');
  const total = verdict.total === null ? '' : ` (${verdict.total})`;
  return verdict.pass ? say(`passed${total}`, `通過${total}`) : say(`rejected${total}`, `退件${total}`);
}

export const stepsThatDiffer = (differing: number, all: number): Text =>
  say(`${count(differing)} of ${count(all)} differ`, `${count(all)} 步中有 ${count(differing)} 步不同`);
