import type { Bench } from '../bench/bench.ts';
import { textOf } from '../core/bytes.ts';
import { type Call, jobIdOf, pictureAddressesIn } from '../core/calls.ts';
import { hostOf, isLoopback } from '../core/endpoints.ts';
import { mapStrings, unique } from '../core/json.ts';
import { keyMask, keysInRequest, type Mask } from '../core/redact/keys.ts';
import { escapeRegExp, NOT_IN_ESCAPE, replacer, WORD_START } from '../core/redact/patterns.ts';
import { maskRecording } from '../core/redact/recording.ts';
import { APP_URL, PROXY_HOST } from '../line-chat-maker/app.ts';
import { type Run, readRun } from '../line-chat-maker/run.ts';

const HOST_MASK = 'private.invalid';

/** Any other host that a run talks to may be the user's own. */
const PUBLIC_HOSTS = [
  hostOf(APP_URL),
  PROXY_HOST,
  HOST_MASK,
  'api.groq.com',
  'api.openai.com',
  'generativelanguage.googleapis.com',
  'openrouter.ai',
  'api.anthropic.com',
  'api.mistral.ai',
  'api.deepseek.com',
  'api.together.xyz',
  'api.x.ai',
];

const DYNAMIC_DNS = [
  'ddns.net',
  'duckdns.org',
  'dyndns.org',
  'dynu.net',
  'hopto.org',
  'zapto.org',
  'sytes.net',
  'no-ip.org',
  'no-ip.com',
  'no-ip.biz',
  'synology.me',
  'myqnapcloud.com',
  'asuscomm.com',
  'ts.net',
  'ngrok.io',
  'ngrok.app',
  'ngrok-free.app',
  'ngrok-free.dev',
  'trycloudflare.com',
  'loca.lt',
  'nip.io',
  'home.arpa',
];

const LABELS = '(?:[a-z0-9-]{1,63}\\.)';
const HOST_START = `${NOT_IN_ESCAPE}(?<!%[0-9a-f]?)${WORD_START}`;
const HOST_END = '(?![a-z0-9-])';

const PRIVATE_HOST = [
  `${LABELS}{0,8}(?:${DYNAMIC_DNS.map(escapeRegExp).join('|')})`,
  `${LABELS}{1,8}(?:local|lan|internal|intranet|corp)(?!\\.[a-z])`,
  '(?:10\\.\\d{1,3}|192\\.168|172\\.(?:1[6-9]|2\\d|3[01])|169\\.254|100\\.(?:6[4-9]|[7-9]\\d|1[01]\\d|12[0-7]))\\.\\d+\\.\\d+',
].join('|');

function addressesOf({ recording, calls }: Run): string[] {
  const pictures = calls.flatMap(({ endpoint, exchange }) =>
    endpoint === 'job-poll' ? pictureAddressesIn(textOf(exchange.res)) : [],
  );
  return [recording.page ?? '', ...calls.map(({ exchange }) => exchange.url), ...pictures];
}

function hostMask(addresses: string[]): (text: string) => string {
  const hosts = unique(addresses.map(hostOf)).filter(
    (host) => host && !isLoopback(host) && !PUBLIC_HOSTS.includes(host),
  );
  // A host with no dot, such as "nas", is also an ordinary word: it counts only inside an address.
  const named = hosts.map((host) => (/[.:]/.test(host) ? '' : '(?<=\\/\\/)') + escapeRegExp(host));
  const pattern = `(?=[a-z0-9[])${HOST_START}(?:${[...named, PRIVATE_HOST].join('|')})${HOST_END}|(?<=\\/\\/)\\[f[cde][0-9a-f:]+\\]|ddns\\.net`;
  const names = [...hosts, ...DYNAMIC_DNS].map(escapeRegExp).join('|');
  const clue = new RegExp(`${names}|\\.(local|lan|internal|intranet|corp)|\\.\\d+\\.\\d+\\.\\d|\\/\\/\\[`, 'i');
  return replacer({ clue, pattern, flags: 'i', replace: () => HOST_MASK });
}

/** Each job keeps an id of its own, so that its order, polls and download still join. */
function jobMask(calls: Call[]): (text: string) => string {
  const known = unique(calls.map(jobIdOf)).filter((id) => id.length >= 8 && !/^masked-job-\d+$/.test(id));
  const numbers = new Map(known.map((id, position) => [id, position + 1]));
  const longestFirst = known.toSorted((a, b) => b.length - a.length).map(escapeRegExp);
  const pattern = [...longestFirst, 'img_[0-9a-f]{20,}'].join('|');
  function replace(id: string): string {
    if (!numbers.has(id)) numbers.set(id, numbers.size + 1);
    return `masked-job-${numbers.get(id)}`;
  }
  return replacer({ clue: new RegExp([...longestFirst, 'img_'].join('|')), pattern, replace });
}

const maskHomeFolders = replacer({
  clue: /[/\\](home|users)[/\\]/i,
  pattern: '(?<=\\/)(?:home|Users)\\\\*\\/[\\w.-]+(?=\\\\*\\/)|(?<=[A-Z]:\\\\{1,8})Users\\\\+[\\w. -]+(?=\\\\)',
  flags: 'i',
  replace: () => '~',
});

/** For anything that will be public: keys, private hosts, job ids and home folders. */
export function privateMask(run?: Run, addresses = run ? addressesOf(run) : []): Mask {
  const calls = run?.calls ?? [];
  const keys = keyMask(calls.flatMap(({ exchange }) => keysInRequest(exchange.url, [], exchange.req)));
  const passes = [keys.text, hostMask(addresses), jobMask(calls), maskHomeFolders];
  const text = (source: string) => passes.reduce((masked, pass) => pass(masked), source);
  return { text, body: (body) => (typeof body === 'string' ? text(body) : keys.body(body)) };
}

export const madePublic = (run: Run): Run => readRun(maskRecording(run.recording, privateMask(run)));

export const benchMadePublic = (bench: Bench): Bench => mapStrings(bench, privateMask(undefined, [bench.baseUrl]).text);
