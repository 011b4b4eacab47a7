// Where a request goes. The host is always the one that the user gave, never the recorded one.

import { KEY_MASK } from '../../masking/key-mask.ts';
import type { Api, ApiRequest } from '../../model/provider.ts';
import { unique } from '../../util/json.ts';
import { say, type Text, UserError } from '../../util/text.ts';
import { isHttpUrl, isLoopback, pathOf } from '../../util/urls.ts';
import { BEDROCK_PATH } from '../bedrock/transport.ts';
import { PROVIDERS, providerFor, writerFor } from '../index.ts';

const VERSION = /\/v\d+[a-z\d]*$/;
const DEPLOYMENT = /\/deployments\/[^/]+/;
const VERTEX = /\/projects\/[^/]+\/locations\//;

/** Null where it will do as a base address. */
export function whyNotAnAddress(text: string): Text | null {
  if (isHttpUrl(text)) {
    const { username, password } = new URL(text);
    return username || password
      ? say(
          'The address must not contain a user name or password. Give the key separately.',
          '網址裡不能有帳號密碼，請另外提供金鑰。',
        )
      : null;
  }
  const guess = !text.includes('://') && URL.canParse(`http://${text}`) ? new URL(`http://${text}`) : null;
  const meant = guess && `${isLoopback(guess.hostname) || guess.port ? 'http' : 'https'}://${text}`;
  return say(
    `It must be an address that starts with http:// or https://${meant ? `, such as ${meant}` : '.'}`,
    `網址必須以 http:// 或 https:// 開頭${meant ? `，例如 ${meant}` : '。'}`,
  );
}

/** The API that a whole endpoint names, or null for a base address. */
export const apiAt = (url: string): Api | null => PROVIDERS.find(({ path }) => path.test(pathOf(url)))?.api ?? null;

const withoutEndpoint = (path: string): string =>
  PROVIDERS.reduce((rest, { writer }) => (writer && rest === path ? rest.replace(writer.endpoint, '') : rest), path);

/** The recorded base address, to offer to the user. Empty for a fresh request. */
export const suggestedBaseUrl = ({ url }: Pick<ApiRequest, 'url'>): string =>
  isHttpUrl(url) ? new URL(url).origin + withoutEndpoint(pathOf(new URL(url).pathname)) : '';

/** What may stand before the endpoint, likeliest first. */
function prefixesFor({ api, url }: ApiRequest, base: URL, recorded: URL): string[] {
  const version = BEDROCK_PATH.test(recorded.pathname) ? '' : writerFor(api).version;
  const whole = base.pathname.replace(/\/+$/, '');
  const [given, before] = [withoutEndpoint(whole), withoutEndpoint(pathOf(recorded.pathname))];
  const deployment = DEPLOYMENT.exec(before)?.[0];
  // On Azure the deployment is the model.
  if (DEPLOYMENT.test(given)) return [deployment ? given.replace(DEPLOYMENT, () => deployment) : given];
  if (given !== whole && apiAt(whole) === api) return [given];
  const isRecordedPlace = base.origin === recorded.origin || deployment || VERTEX.test(before);
  if (isHttpUrl(url) && isRecordedPlace && `${before}/`.startsWith(`${given}/`))
    return [before, VERSION.test(given) ? given : given + version];
  if (!version) return [given.replace(/\/(v1|api)$/, '')];
  const own = (version !== '/v1' && VERSION.exec(before)?.[0]) || version;
  if (VERSION.test(given)) return [given.replace(/\/v1$/, own), given];
  if (!given) return [own, '', before];
  // OpenAI's clients take a base address that is complete, and the others' add the version.
  const isComplete = VERTEX.test(given) || (api.startsWith('openai') && (/\/v\d/.test(given) || !VERSION.test(before)));
  return isComplete ? [given, given + own] : [given + own, given];
}

/**
 * The addresses at `baseUrl` that may take the request, likeliest first. There are several only where the base leaves
 * open whether `/v1` belongs in the path. The base's query wins over the recorded one, whose keys are dropped.
 */
export function addressesFor(request: ApiRequest, baseUrl: string): string[] {
  const problem = whyNotAnAddress(baseUrl);
  if (problem) throw new UserError(`${baseUrl}: ${problem.en}`, `${baseUrl}：${problem.zh}`);
  const writer = writerFor(request.api);
  const base = new URL(baseUrl);
  const recorded = new URL(writer.addressToSend?.(request.url) ?? request.url, 'http://fresh.invalid');
  const endpoint = writer.endpoint.exec(pathOf(recorded.pathname))?.[0] ?? '';
  recorded.searchParams.forEach((value, name) => {
    if (!base.searchParams.has(name) && name !== 'key' && !value.includes(KEY_MASK)) base.searchParams.set(name, value);
  });
  return unique(prefixesFor(request, base, recorded)).map((prefix) => base.origin + prefix + endpoint + base.search);
}

/** The headers that a call to `url` needs, with `$API_KEY` for the key. A cloud takes its own kind, whatever the API. */
export function keyHeaders(api: Api | null, url: string): Record<string, string> {
  if (VERTEX.test(pathOf(url)) || BEDROCK_PATH.test(pathOf(url))) return { authorization: 'Bearer $API_KEY' };
  // Embeddings have one reader for every provider, so the address tells whose they are.
  if (/:(batchEmbedContents|embedContent)$/.test(pathOf(url))) return providerFor('gemini').headers;
  return pathOf(url).includes('/openai/deployments/')
    ? { 'api-key': '$API_KEY' }
    : providerFor(api ?? 'openai-chat').headers;
}
