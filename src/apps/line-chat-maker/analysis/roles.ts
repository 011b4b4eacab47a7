import type { Call } from '../../../model/call.ts';
import type { Recording } from '../../../model/recording.ts';
import { userText } from '../../../providers/calls.ts';
import { memoize } from '../../../util/memoize.ts';
import { say, type Text } from '../../../util/text.ts';
import { hostOf } from '../../../util/urls.ts';
import { ACTION_KINDS, APP_URL, actionStartedBy, PROXY_HOST } from '../constants.ts';

export const CREW = ['writer', 'critic', 'executor', 'art', 'image'] as const;
export type CrewRole = (typeof CREW)[number];

export const ROLE_NAMES: Record<CrewRole, Text> = {
  writer: say('Writer', '編劇'),
  critic: say('Critic', '評審'),
  executor: say('Executor', '執行者'),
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
export const SLOTS_MARKER = '待補圖清單:';
const WRITING_TOOLS = ['apply_script', 'append_messages'];

const roleByPrompt = ({ request }: Call) =>
  PROMPT_OPENINGS.find(([opening]) => request.system.startsWith(opening))?.[1];

/** The role of a call that the app made. */
export function crewRoleOf(call: Call): CrewRole | null {
  if (call.endpoint === 'allowance') return null;
  if (call.endpoint !== 'chat') return 'image';
  return roleByPrompt(call) ?? (call.request.tools.length ? 'executor' : null);
}

/** Words that only the app's own prompts have. */
const PROMPT_MARKERS = ['專為「LINE 對話截圖」', '你是嚴格的 LINE 對話劇本評審', '一份 LINE 對話腳本與待補圖清單'];

const provesApp = memoize(
  ({ exchange, request }: Call): boolean =>
    hostOf(exchange.url) === PROXY_HOST || PROMPT_MARKERS.some((marker) => request.system.includes(marker)),
);

/** Weak signs of the app. Any one of them could also occur in another pipeline. */
const HINTS: ((call: Call) => unknown)[] = [
  roleByPrompt,
  (call) => userText(call).startsWith(SCRIPT_MARKER),
  (call) => userText(call).includes(SLOTS_MARKER),
  ({ request }) => request.tools.some(({ name }) => WRITING_TOOLS.includes(name)),
  ({ endpoint }) => endpoint.startsWith('job-'),
];

export function isAppRecording({ page, actions, logs, outputText: screenplay }: Recording, calls: Call[]): boolean {
  const sawItsPage =
    page?.startsWith(APP_URL) ||
    screenplay !== '' ||
    logs.some(actionStartedBy) ||
    actions.some(({ kind }) => ACTION_KINDS.some((own) => own === kind));
  return sawItsPage || calls.some(provesApp) || HINTS.filter((hint) => calls.some(hint)).length > 1;
}
