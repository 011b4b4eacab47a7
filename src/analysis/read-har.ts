import * as v from 'valibot';
import { textOf } from '../core/bytes.ts';
import { validate } from '../core/files.ts';
import { headerList, toExchange } from '../core/har/entry.ts';
import { type HarEntry, harEntrySchema, harRequestSchema, harSchema } from '../core/har/schema.ts';
import { asObject, type JsonObject } from '../core/json.ts';
import { MAX_CALLS } from '../core/limits.ts';
import { contentId } from '../core/recording/identity.ts';
import { recordingFromJson } from '../core/recording/read.ts';
import { type Exchange, newRecording, type Recording } from '../core/recording/types.ts';
import { toFileCall } from '../core/recording/write.ts';
import { keyMask, keysInRequest } from '../core/redact/keys.ts';
import { withoutKeys } from '../core/redact/recording.ts';
import { count, excerpt, explain, say, type Text, UserError } from '../core/text.ts';
import { pathOf } from '../core/urls.ts';
import { pictureAddressesIn } from '../providers/calls.ts';
import { countsAsCall, endpointOf } from '../providers/endpoints.ts';

export interface ReadFile {
  recording: Recording;
  /** What could not be read, in a file that otherwise could. */
  notes: Text[];
}

export type IsAiCall = (method: string, url: string) => boolean;

export const isHar = (value: unknown): boolean => 'log' in asObject(value) && !('rec' in asObject(value));

const keysIn = ({ method, url, headers, postData }: HarEntry['request'], isAiCall: IsAiCall) =>
  keysInRequest(url, headerList(headers), postData?.text, isAiCall(method, url));

/** Our own HAR holds the rest of the recording, so it reads back as the same run. */
function readOwnHar(rest: JsonObject, entries: HarEntry[]): Recording {
  const rec = entries.map((entry) => {
    const { noBody, ...exact } = entry._crewRecorder ?? {};
    return { ...toFileCall(toExchange(entry)), ...exact, ...(noBody === true && { res: null }) };
  });
  return recordingFromJson({ ...rest, rec });
}

/** A redirect is two entries, and one call to the page. */
function withoutRedirects(calls: { entry: HarEntry; exchange: Exchange }[]): Exchange[] {
  const addresses = new Set(calls.map(({ exchange }) => exchange.url));
  const isFollowed = ({ request, response }: HarEntry) =>
    response.redirectURL !== '' &&
    URL.canParse(response.redirectURL, request.url) &&
    addresses.has(new URL(response.redirectURL, request.url).href);
  return calls.filter(({ entry }) => !isFollowed(entry)).map(({ exchange }) => exchange);
}

function readBrowserHar(raw: unknown[], isAiCall: IsAiCall, name: string): ReadFile {
  const notes: Text[] = [];
  const requests = raw
    .map((entry) => v.safeParse(harRequestSchema, asObject(entry).request))
    .map((parsed) => (parsed.success ? parsed.output : null));
  const keys = requests.flatMap((request) => (request ? keysIn(request, isAiCall) : []));
  const mask = keyMask(keys);

  const take = (wanted: IsAiCall) =>
    requests.flatMap((request, position) => {
      if (!request || !wanted(request.method, request.url)) return [];
      const place = `log.entries[${position}] (${excerpt(mask.text(pathOf(request.url)), 80)})`;
      try {
        const entry = validate(harEntrySchema, raw[position]);
        const exchange = toExchange(entry);
        if (exchange.resGap === 'undecodable') {
          notes.push(
            say(
              `${place} is marked as base64, but is not. Its text was kept as it is.`,
              `${place} 標示為 base64，但其實不是，已照原樣保留。`,
            ),
          );
        }
        return { entry, exchange };
      } catch (error) {
        notes.push(say(`${place} was left out: ${explain(error).en}`, `已略過 ${place}：${explain(error).zh}`));
        return [];
      }
    });
  const calls = take(isAiCall);
  const polls = calls.filter(({ exchange }) => endpointOf(exchange.method, exchange.url) === 'job-poll');
  const pictures = new Set(polls.flatMap(({ exchange }) => pictureAddressesIn(textOf(exchange.res))));
  calls.push(...take((method, url) => method === 'GET' && pictures.has(url) && !isAiCall(method, url)));

  const exchanges = withoutRedirects(calls).sort((a, b) => (a.at ?? 0) - (b.at ?? 0));
  if (!exchanges.some(countsAsCall)) {
    const [first = say('', '')] = notes;
    throw new UserError(
      `The HAR has ${count(raw.length)} entries, and no AI call among them. Open the Network panel before you generate. ${first.en}`.trim(),
      `這份 HAR 有 ${count(raw.length)} 筆紀錄，但沒有任何 AI 呼叫。請先開啟「網路」面板再開始產生。${first.zh}`,
    );
  }
  if (exchanges.length > MAX_CALLS)
    throw new UserError(
      `The HAR has more than ${count(MAX_CALLS)} calls, the limit.`,
      `這份 HAR 超過 ${count(MAX_CALLS)} 次呼叫的上限。`,
    );
  const recording = withoutKeys(newRecording({ id: '', name, exchanges }), keys);
  return { recording: { ...recording, id: contentId(recording.exchanges, '') }, notes };
}

/** Keeps the AI calls, and drops other traffic and every key. */
export function recordingFromHar(value: unknown, isAiCall: IsAiCall, name: string): ReadFile {
  const { entries, _crewRecorder: rest } = validate(harSchema, value).log;
  if (!rest) return readBrowserHar(entries, isAiCall, name);
  const own = validate(v.array(harEntrySchema), entries);
  const keys = own.flatMap(({ request }) => keysIn(request, isAiCall));
  return { recording: withoutKeys(readOwnHar(rest, own), keys), notes: [] };
}
