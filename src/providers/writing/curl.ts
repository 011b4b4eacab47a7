import { KEY_MASK } from '../../masking/key-mask.ts';
import type { Call } from '../../model/call.ts';
import { toBase64, wholeBody } from '../../util/bytes.ts';
import { keyHeaders } from './address.ts';

/** Single quotes keep recorded text from being run by the shell. */
const quoted = (text: string) => `'${text.replaceAll("'", `'\\''`)}'`;

function neededHeaders({ api, exchange: { url } }: Call): [string, string][] {
  const headers = Object.entries(keyHeaders(api, url));
  return url.includes(KEY_MASK) ? headers.filter(([, value]) => !value.includes('$API_KEY')) : headers;
}

/** The call as a POSIX shell command, with `$API_KEY` where the key goes. */
export function curlCommand(call: Call): string {
  const { url, method, reqHeaders } = call.exchange;
  const req = wholeBody(call.exchange.req);
  const headers = { ...(req !== null && { 'content-type': 'application/json' }), ...reqHeaders };
  const parts = [
    `curl --globoff --request ${quoted(method)} --url ${url.split(KEY_MASK).map(quoted).join('"$API_KEY"')}`,
    ...neededHeaders(call)
      .filter(([name]) => !(name in headers))
      .map(([name, value]) => `--header "${name}: ${value}"`),
    ...Object.entries(headers)
      .filter(([name]) => name !== 'content-length')
      .map(([name, value]) => `--header ${quoted(`${name}: ${value}`)}`),
    ...(req === null ? [] : ['--data-binary @-']),
  ].join(' \\\n  ');
  if (req === null) return parts;
  // On standard input, because one argument holds only 128 KB.
  return typeof req === 'string'
    ? `printf %s ${quoted(req)} | ${parts}`
    : `printf %s ${toBase64(req)} | base64 -d | ${parts}`;
}
