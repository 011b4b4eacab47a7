import { pathOf } from '../core/urls.ts';

export type Endpoint = 'chat' | 'gemini' | 'image' | 'job-order' | 'job-poll' | 'job-file' | 'reply-poll' | 'allowance';

const ENDPOINTS: [Endpoint, string, RegExp][] = [
  ['chat', 'POST', /\/chat\/completions$/],
  ['gemini', 'POST', /:(generateContent|streamGenerateContent)$/],
  ['image', 'POST', /\/images\/generations$/],
  ['job-order', 'POST', /\/images\/jobs$/],
  ['job-poll', 'GET', /\/images\/jobs\/[^/]+$/],
  ['job-file', 'GET', /\/images\/file$/],
  ['allowance', 'GET', /\/quota$/],
];

export function endpointOf(method: string, url: string): Endpoint | null {
  const path = pathOf(url);
  return ENDPOINTS.find(([, verb, pattern]) => verb === method && pattern.test(path))?.[0] ?? null;
}

/** The allowance check is kept, but is no call to a model. */
export const countsAsCall = ({ method, url }: { method: string; url: string }): boolean =>
  endpointOf(method, url) !== 'allowance';

/** The id of the background response that a request asks after, if it does. */
export const polledReplyId = (method: string, url: string): string | undefined =>
  method === 'GET' ? /\/responses\/([^/]+)$/.exec(pathOf(url))?.[1] : undefined;
