import * as v from 'valibot';
import { endpointsOf } from '../../analysis/read-run.ts';
import { keyMask, keysInRequest } from '../../masking/key-mask.ts';
import { withoutKeys } from '../../masking/recording.ts';
import { type Exchange, newRecording, type Recording } from '../../model/recording.ts';
import { contentId } from '../../model/recording-id.ts';
import type { App } from '../../model/run.ts';
import { pictureAddressesIn, readCall } from '../../providers/calls.ts';
import { isModelCall } from '../../providers/detect-model-call.ts';
import { endpointOf, isAllowanceCheck, polledReplyId } from '../../providers/endpoints.ts';
import { textOf } from '../../util/bytes.ts';
import { validate } from '../../util/decode-file.ts';
import { asObject, type JsonObject } from '../../util/json.ts';
import { MAX_CALLS } from '../../util/limits.ts';
import { count, excerpt, explain, say, type Text, UserError } from '../../util/text.ts';
import { pathOf } from '../../util/urls.ts';
import { recordingFromJson } from '../recording/read.ts';
import { toFileCall } from '../recording/write.ts';
import { checkedReply, requestBody, savedReply } from './bodies.ts';
import { type BodyFiles, NO_BODY_FILES } from './body-files.ts';
import { harHeaderList, toExchange } from './entry.ts';
import { describeProblems, type EntryProblem } from './problems.ts';
import { type HarEntry, harEntrySchema, harRequestSchema, harSchema } from './schema.ts';

export interface ReadFile {
  recording: Recording;
  /** What could not be read, in a file that otherwise could. */
  notes: Text[];
}

export interface HarSetting {
  name: string;
  bodyFiles: BodyFiles;
  /** The known apps, whose own requests are kept even if they call no model. */
  apps: App[];
}

export const isHar = (value: unknown): boolean => 'log' in asObject(value) && !('rec' in asObject(value));

/**
 * If the exporter truncated the request, a model call is recognised by its reply, which names a model and counts
 * tokens.
 */
function isAnsweredByModel(rawEntry: unknown, bodyFiles: BodyFiles): boolean {
  const entry = v.safeParse(harEntrySchema, rawEntry);
  const reply = entry.success ? textOf(savedReply(entry.output.response, bodyFiles).body) : '';
  return /"model"\s*:/.test(reply) && /"(output_tokens|completion_tokens|eval_count)"\s*:/.test(reply);
}

function readRequest(request: HarEntry['request'], rawEntry: unknown, { bodyFiles, apps }: HarSetting) {
  const { method, url, headers } = request;
  const sent = requestBody(request, bodyFiles);
  const isCall =
    apps.some((app) => app.ownsRequest?.(method, url)) ||
    isModelCall(method, url, textOf(sent.body)) ||
    (sent.gap !== null && method === 'POST' && isAnsweredByModel(rawEntry, bodyFiles));
  return { method, url, sent, isCall, keys: keysInRequest(url, harHeaderList(headers), sent.body, isCall) };
}

type Request = ReturnType<typeof readRequest>;

/** Our own HAR holds the rest of the recording, so it reads back as the same run. */
function readOwnHar(rest: JsonObject, entries: HarEntry[]): Recording {
  const rec = entries.map((entry) => {
    const { noBody, ...exact } = entry._crewRecorder ?? {};
    const exchange = toExchange(
      entry,
      requestBody(entry.request, NO_BODY_FILES),
      savedReply(entry.response, NO_BODY_FILES),
    );
    return { ...toFileCall(exchange), ...exact, ...(noBody === true && { res: null }) };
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

/** A stream that the page closed after its last event counts as complete. */
function settled(exchange: Exchange): Exchange {
  if (exchange.state !== 'stopped' || exchange.res === null) return exchange;
  return readCall(exchange, 0).reply.finishReason ? { ...exchange, state: 'done', error: null } : exchange;
}

function readBrowserHar(raw: unknown[], setting: HarSetting): ReadFile {
  const requests = raw
    .map((entry) => v.safeParse(harRequestSchema, asObject(entry).request))
    .map((parsed, position) => (parsed.success ? readRequest(parsed.output, raw[position], setting) : null));
  const keys = requests.flatMap((request) => request?.keys ?? []);
  const mask = keyMask(keys);
  const placeOf = ({ url }: Request, position: number) =>
    `log.entries[${position}] (${excerpt(mask.text(pathOf(url)), 80)})`;

  const leftOut: Text[] = [];
  // A model call without its body cannot always be told from other traffic, so damage is reported for every request.
  const troubled: EntryProblem[] = requests.flatMap((request, position) =>
    request?.sent.trouble ? [{ place: placeOf(request, position), trouble: request.sent.trouble }] : [],
  );
  const take = (isWanted: (request: Request) => boolean) =>
    requests.flatMap((request, position) => {
      if (!request || !isWanted(request)) return [];
      const place = placeOf(request, position);
      try {
        const entry = validate(harEntrySchema, raw[position]);
        const reply = checkedReply(entry.response, request.sent.body, setting.bodyFiles);
        if (reply.trouble) troubled.push({ place, trouble: reply.trouble });
        return { entry, exchange: settled(toExchange(entry, request.sent, reply)) };
      } catch (error) {
        leftOut.push(say(`${place} was left out: ${explain(error).en}`, `已略過 ${place}：${explain(error).zh}`));
        return [];
      }
    });
  const endpoints = endpointsOf(setting.apps);
  const calls = take(({ isCall }) => isCall);
  const polls = calls.filter(({ exchange }) => endpointOf(exchange.method, exchange.url, endpoints) === 'job-poll');
  const pictures = new Set(polls.flatMap(({ exchange }) => pictureAddressesIn(textOf(exchange.res))));
  calls.push(...take(({ method, url, isCall }) => method === 'GET' && pictures.has(url) && !isCall));
  const asked = new Set(calls.map(({ exchange }) => pathOf(exchange.url)));
  const isPoll = ({ method, url }: Request) =>
    polledReplyId(method, url) !== undefined && asked.has(pathOf(url).replace(/\/[^/]+$/, ''));
  calls.push(...take((request) => isPoll(request) && !request.isCall));
  const notes = [...describeProblems(troubled), ...leftOut];

  const exchanges = withoutRedirects(calls).sort((a, b) => (a.at ?? 0) - (b.at ?? 0));
  if (exchanges.every((exchange) => isAllowanceCheck(exchange, endpoints))) {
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
  const recording = withoutKeys(newRecording({ id: '', name: setting.name, exchanges }), keys);
  return { recording: { ...recording, id: contentId(recording.exchanges, '') }, notes };
}

/** Keeps the AI calls, and drops other traffic and every key. */
export function recordingFromHar(value: unknown, setting: HarSetting): ReadFile {
  const { entries, _crewRecorder: rest } = validate(harSchema, value).log;
  if (!rest) return readBrowserHar(entries, setting);
  const own = validate(v.array(harEntrySchema), entries);
  const keys = own.flatMap((entry) => readRequest(entry.request, entry, setting).keys);
  return { recording: withoutKeys(readOwnHar(rest, own), keys), notes: [] };
}
