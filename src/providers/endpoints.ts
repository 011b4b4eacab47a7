import type { Endpoint, EndpointPattern } from '../model/call.ts';
import { pathOf } from '../util/urls.ts';

const MODEL_ENDPOINTS: EndpointPattern[] = [
  ['chat', 'POST', /\/chat\/completions$/],
  ['gemini', 'POST', /:(generateContent|streamGenerateContent)$/],
  ['image', 'POST', /\/images\/generations$/],
];

/** `appEndpoints` are the services of an app's own, which are tried after the providers'. */
export function endpointOf(method: string, url: string, appEndpoints: EndpointPattern[] = []): Endpoint | null {
  const path = pathOf(url);
  const fits = ([, verb, pattern]: EndpointPattern) => verb === method && pattern.test(path);
  return (MODEL_ENDPOINTS.find(fits) ?? appEndpoints.find(fits))?.[0] ?? null;
}

/** An allowance check is recorded, but is no call to a model. */
export const isAllowanceCheck = (
  { method, url }: { method: string; url: string },
  appEndpoints: EndpointPattern[],
): boolean => endpointOf(method, url, appEndpoints) === 'allowance';

/** The id of the background response that a request asks after, if it does. */
export const polledReplyId = (method: string, url: string): string | undefined =>
  method === 'GET' ? /\/(?:responses|interactions)\/([^/]+)$/.exec(pathOf(url))?.[1] : undefined;
