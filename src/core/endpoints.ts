export type Endpoint = 'chat' | 'gemini' | 'image' | 'job-order' | 'job-poll' | 'job-file' | 'allowance';

const ENDPOINTS: [Endpoint, string, RegExp][] = [
  ['chat', 'POST', /\/chat\/completions$/],
  ['gemini', 'POST', /:(generateContent|streamGenerateContent)$/],
  ['image', 'POST', /\/images\/generations$/],
  ['job-order', 'POST', /\/images\/jobs$/],
  ['job-poll', 'GET', /\/images\/jobs\/[^/]+$/],
  ['job-file', 'GET', /\/images\/file$/],
  ['allowance', 'GET', /\/quota$/],
];

/** Only the path counts: a base address can be on any host, and a query can quote any path. */
export const pathOf = (url: string): string => url.replace(/[?#].*/s, '').replace(/\/$/, '');

export function endpointOf(method: string, url: string): Endpoint | null {
  const path = pathOf(url);
  return ENDPOINTS.find(([, verb, pattern]) => verb === method && pattern.test(path))?.[0] ?? null;
}

export const isHttpUrl = (text: string): boolean => /^https?:\/\//i.test(text) && URL.canParse(text);

export const hostOf = (url: string): string => (URL.canParse(url) ? new URL(url).hostname : '');

export const isLoopback = (host: string): boolean => /^(localhost|127\.0\.0\.1|\[::1\])$/.test(host);

/** The allowance check is kept, but is no call to a model. */
export const countsAsCall = ({ method, url }: { method: string; url: string }): boolean =>
  endpointOf(method, url) !== 'allowance';
