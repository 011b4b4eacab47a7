// Where the app lives and what its page looks like. The page script imports this, so it stays small.

import type { Endpoint, EndpointPattern } from '../../model/call.ts';
import { PLAIN_CALLS } from '../../model/recording.ts';
import { endpointOf } from '../../providers/endpoints.ts';
import { hostOf, isLoopback } from '../../util/urls.ts';

export const APP_ID = 'line-chat-maker';
export const APP_URL = 'https://yazelin.github.io/line-chat-maker/';
export const PROXY_HOST = 'lcm-ai-proxy.yazelinj303.workers.dev';

/** What the app uses until the user sets something else. */
export const FREE_PROXY = { baseUrl: `https://${PROXY_HOST}`, model: 'openai/gpt-oss-120b' };

/** Where the app keeps its connection settings in localStorage. */
export const SETTINGS_KEY = 'lcm-ai';

export const SELECTORS = {
  topic: '#ai-prompt',
  screenplay: '#ai-screenplay-text',
  stop: '#ai-stop',
  log: '#ai-log',
  phone: '#phone',
  gridFile: '#file-grid',
  exportEmbed: '#export-html',
} as const;

/** During a replay, the bridge reads and sets the chat by this event. */
export const CHAT_EVENT = 'crew-recorder-chat';
/** On a replayed reply, this status means that the action was stopped or interrupted here. */
export const STOP_STATUS = 499;

export const EMBED_MARKER = 'class="lcm-embed"';

export const ACTION_KINDS = ['write', 'build', 'fine-tune', 'pictures', 'regenerate', 'recover', 'upload'] as const;
export type AppActionKind = (typeof ACTION_KINDS)[number];

/** Whether an action of this kind can change the chat. */
export const changesChat = (kind: string): boolean => kind !== 'write' && kind !== PLAIN_CALLS;

const ACTION_MARKERS: [string, AppActionKind][] = [
  ['劇本強化:', 'write'],
  ['開始製作:', 'build'],
  ['微調:', 'fine-tune'],
  ['AI 補圖:', 'pictures'],
  ['單格重生:', 'regenerate'],
  ['取回上次補圖', 'recover'],
];

/** The action that a log row, as `class|text`, announces. */
export const actionStartedBy = (row: string): AppActionKind | undefined =>
  ACTION_MARKERS.find(([marker]) => row.startsWith(`prompt|${marker}`))?.[1];

/** The image service that draws a grid as a job, and the free proxy's count of the calls that are left. */
export const ENDPOINTS: EndpointPattern[] = [
  ['job-order', 'POST', /\/images\/jobs$/],
  ['job-poll', 'GET', /\/images\/jobs\/[^/]+$/],
  ['job-file', 'GET', /\/images\/file$/],
  ['allowance', 'GET', /\/quota$/],
];

/** The app's AI traffic. The wall shares the proxy's host and carries owner tokens, so it never counts. */
export function appEndpointOf(method: string, url: string): Endpoint | null {
  const endpoint = url.includes('/api/wall/') ? null : endpointOf(method, url, ENDPOINTS);
  if (endpoint !== 'allowance') return endpoint;
  const host = hostOf(url);
  return host === PROXY_HOST || isLoopback(host) ? endpoint : null;
}

/** The app at its own address, or a copy of it on loopback. */
export const isAppPage = (page: { URL: string; querySelector(selector: string): unknown }): boolean =>
  page.URL.startsWith(APP_URL) ||
  (isLoopback(hostOf(page.URL)) &&
    Boolean(page.querySelector(SELECTORS.log) && page.querySelector(SELECTORS.screenplay)));

/** The app shows its stop button for as long as an action runs. */
export const isAppBusy = (page: { querySelector(selector: string): unknown }): boolean =>
  Boolean(page.querySelector(`${SELECTORS.stop}:not([hidden])`));
