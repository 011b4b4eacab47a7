import type { Recording } from '../../core/recording/types.ts';
import { say, type Text } from '../../core/text.ts';
import { hostOf } from '../../core/urls.ts';
import { type Call, userText } from '../../providers/calls.ts';
import { PROXY_HOST } from './app.ts';

export const CREW = ['writer', 'critic', 'executor', 'art', 'image'] as const;
export type CrewRole = (typeof CREW)[number];

export const ROLE_NAMES: Record<CrewRole, Text> = {
  writer: say('Writer', '編劇'),
  critic: say('Critic', '評審'),
  executor: say('Executor', '執行'),
  art: say('Art director', '美術指導'),
  image: say('Image model', '生圖'),
};

export const ROLE_PURPOSES: Record<CrewRole, Text> = {
  writer: say('Turns the topic into a screenplay.', '把主題寫成完整的劇本。'),
  critic: say('Scores the screenplay, and sends a weak one back.', '替劇本打分數，不及格就退回重寫。'),
  executor: say('Calls tools to fill the screenplay into the chat.', '呼叫工具，把劇本填進對話。'),
  art: say('Writes a drawing prompt for each missing picture.', '替每一張缺的圖寫繪圖提示。'),
  image: say('Draws every picture at once, as one grid.', '把所有的圖一次畫成一張格盤。'),
};

const PROMPT_OPENINGS: [string, CrewRole][] = [
  ['你是資深編劇', 'writer'],
  ['你是嚴格的', 'critic'],
  ['你是美術指導', 'art'],
];

export const SCRIPT_MARKER = '目前腳本 JSON:';
const SCRIPT_TOOLS = ['get_script', 'apply_script', 'append_messages'];

export const isCrewRole = (role: string): role is CrewRole => CREW.some((known) => known === role);

const roleByPrompt = ({ request }: Call) =>
  PROMPT_OPENINGS.find(([opening]) => request.system.startsWith(opening))?.[1];

/** The role of a call that the app made. */
export function crewRoleOf(call: Call): CrewRole | null {
  if (call.endpoint === 'allowance') return null;
  if (call.endpoint !== 'chat') return 'image';
  return roleByPrompt(call) ?? (call.request.tools.length ? 'executor' : null);
}

const comesFromApp = (call: Call): boolean =>
  call.endpoint.startsWith('job-') ||
  hostOf(call.exchange.url) === PROXY_HOST ||
  userText(call).startsWith(SCRIPT_MARKER) ||
  [...call.request.tools, ...call.reply.toolCalls].some(({ name }) => SCRIPT_TOOLS.includes(name));

export function isAppRecording({ actions, logs, screenplay }: Recording, calls: Call[]): boolean {
  if (actions.some(({ kind }) => kind !== 'calls') || logs.length > 0 || screenplay) return true;
  // Another site's prompt can open with the same words, so with actions recorded they prove nothing.
  return calls.some((call) => comesFromApp(call) || (actions.length === 0 && roleByPrompt(call)));
}
