// The parts of a request's address that count in matching. A model's host does not, since a gateway or proxy changes it.
import type { HeaderList } from '../masking/headers.ts';
import { looksRandom, secrecyOf } from '../masking/key-heuristics.ts';
import { KEY_MASK } from '../masking/key-mask.ts';
import { isModelCall } from '../providers/detect-model-call.ts';
import { hostOf, isLoopback, pathOf } from '../util/urls.ts';

const MODEL_PATH =
  /(\/v1|\/api|\/openai|^\w+:\/\/[^/]+)\/(messages|responses|completions|embeddings|embed|chat|generate)$/;

/** Some gateways take the model, and whether to stream, in a header. */
export const isModelHeader = (name: string): boolean => /(^|-)model(-id|-streaming)?$/i.test(name);

const callsModel = (method: string, url: string) =>
  isModelCall(method, url) || (method === 'POST' && MODEL_PATH.test(pathOf(url)));

/** Returns the host of a call such as a tool's, and an empty string for a call to a model. */
export function serviceOf(method: string, url: string): string {
  const host = callsModel(method, url) ? '' : hostOf(url);
  return isLoopback(host) ? 'localhost' : host;
}

function queryOf(url: string): string {
  const isKey = (name: string, value: string) =>
    value === KEY_MASK || name === 'key' || secrecyOf(name) === 'sure' || (secrecyOf(name) && looksRandom(value));
  const kept = [...new URLSearchParams(/\?([^#]*)/.exec(url)?.[1])].filter(
    ([name, value]) => name !== 'api-version' && !isKey(name, value),
  );
  const sorted = kept.sort(([a], [b]) => (a < b ? -1 : Number(a > b)));
  return sorted.map(([name, value], nth) => `${nth ? '&' : '?'}${name}=${value}`).join('');
}

/** Returns the end of the path, which is the same under any base address, and the query without its API keys. */
export function routeOf(method: string, url: string): string {
  const path = pathOf(url).replace(/^\w+:\/\/[^/]*/, '');
  if (!callsModel(method, url)) return path.replace(/^.*?(?=\/v\d\w*\/)/, '') + queryOf(url);
  const end = /\/(?:models?|deployments|ai\/run)\/.*/.exec(path)?.[0] ?? path.slice(path.lastIndexOf('/'));
  return /[?&]alt=sse/.test(url) ? `${end}?alt=sse` : end;
}

/** The values of the named headers, by their names in lower case. */
export const headersNamed = (headers: HeaderList, names: Set<string>): Record<string, string> =>
  Object.fromEntries(
    headers
      .map(([name, value]) => [name.toLowerCase(), value] as const)
      .filter(([name]) => names.has(name))
      .sort(),
  );
