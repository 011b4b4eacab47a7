import { concatBytes } from '@noble/hashes/utils.js';
import type { Exchange, Recording } from '../../model/recording.ts';
import { type Body, type Bytes, bytesOf, textOf } from '../../util/bytes.ts';
import { decodeUtf8, refuseGitLeftovers, refuseOversize, validate } from '../../util/decode-file.ts';
import { asArray, asObject, isObject, type JsonObject, parseJson } from '../../util/json.ts';
import { MAX_CALLS } from '../../util/limits.ts';
import type { Text } from '../../util/text.ts';
import { exchangeFromJson, recordingFromJson } from '../recording/read.ts';
import { FORMAT_VERSION } from '../recording/schema.ts';
import { checksum } from './checksum.ts';
import * as problems from './problems.ts';
import { BodyReader } from './read-bodies.ts';
import * as schema from './schema.ts';
import { isUnedited } from './texts.ts';

const NEWLINE = 0x0a;

export interface JournalCall {
  exchange: Exchange;
  /** Its place among the calls that began in the same millisecond. */
  order: number;
}

/** Reads a journal whole, or as it grows: `push` takes its bytes in order, cut anywhere. */
export class JournalReader {
  /** In the order in which they ended. The list only grows, and a call in it never changes. */
  readonly calls: JournalCall[] = [];
  /** The keys of every `run` line so far, the later over the earlier. */
  run: JsonObject = {};
  /** Lines of any other kind. A rewrite of the file must keep them. */
  readonly otherEntries: JsonObject[] = [];

  readonly #bodies = new BodyReader();
  #unfinishedLine: Bytes[] = [];
  #line = 0;
  #hasHeader = false;
  /** The lines of the call that is being read. It counts only once its last line is there. */
  #request: JsonObject | undefined;
  #response: JsonObject | undefined;
  #isInCall = false;
  /** A line that cannot be parsed is only torn if it is the last, and damage if another follows. */
  #unparsed: Error | undefined;
  #firstEdit: number | undefined;

  /** It throws a `UserError` that names the line and the cause of any damage. */
  push(bytes: Bytes): void {
    let start = 0;
    for (let end = bytes.indexOf(NEWLINE); end >= 0; end = bytes.indexOf(NEWLINE, start)) {
      this.#takeLine(bytes.subarray(start, end));
      start = end + 1;
    }
    if (start < bytes.length) this.#unfinishedLine.push(new Uint8Array(bytes.subarray(start)));
  }

  /** Call it where no more bytes will come. It returns what the user should know about the file. */
  finish(): Text[] {
    this.#takeLine(new Uint8Array());
    if (!this.#hasHeader) throw problems.brokenHeader();
    return [
      ...(this.#firstEdit ? [problems.editedAt(this.#firstEdit)] : []),
      ...(this.#unparsed || this.#isInCall ? [problems.UNFINISHED] : []),
    ];
  }

  /** The run so far, with its calls in the order in which they began. It is not searched for keys. */
  recording(known: JournalCall[] = this.calls): Recording {
    // A run that was saved whole is in its own order already, which need not be that of its times.
    const saved = this.otherEntries.find((entry) => 'saved' in entry);
    const calls = saved
      ? known
      : known.toSorted((a, b) => (a.exchange.at ?? 0) - (b.exchange.at ?? 0) || a.order - b.order);
    const exchanges = calls.map(({ exchange }) => exchange);
    const file = { ...asObject(saved?.saved), rec: [], crewRecorder: { ...this.run, version: FORMAT_VERSION } };
    return recordingFromJson(file, '', exchanges);
  }

  #takeLine(end: Bytes): void {
    const bytes = this.#unfinishedLine.length ? (concatBytes(...this.#unfinishedLine.splice(0), end) as Bytes) : end;
    const text = textOf(bytes).trim();
    this.#line++;
    if (text === '') return;
    if (this.#unparsed) throw this.#unparsed;
    const entry = parseJson(text);
    try {
      if (isObject(entry)) {
        if (text.includes('\uFFFD')) decodeUtf8(bytes);
        this.#takeEntry(entry);
        return;
      }
      refuseGitLeftovers(text);
    } catch (error) {
      throw problems.damagedAt(this.#line, error);
    }
    this.#unparsed = this.#hasHeader ? problems.damagedAt(this.#line, problems.notOneEntry()) : problems.brokenHeader();
  }

  #takeEntry(entry: JsonObject): void {
    if (!this.#hasHeader) validate(schema.headerSchema, schema.JOURNAL_FORMAT.upgrade(entry));
    else if ('crewRecorderJournal' in entry) throw problems.secondHeader();
    this.#hasHeader = true;
    if ('run' in entry) this.run = { ...this.run, ...validate(schema.runSchema, entry).run };
    else if ('call' in entry) this.#endCall(entry);
    else if ('text' in entry) this.#takeText(entry);
    else if ('request' in entry) this.#request = this.#first(this.#request, entry);
    else if ('response' in entry) this.#response = this.#first(this.#response, entry);
    else this.otherEntries.push(entry);
  }

  #first(earlier: JsonObject | undefined, entry: JsonObject): JsonObject {
    if (earlier) throw problems.linesMissing();
    this.#isInCall = true;
    return entry;
  }

  #takeText(entry: JsonObject): void {
    const text = validate(schema.textSchema, entry);
    if (!isUnedited(text)) this.#firstEdit ??= this.#line;
    this.#bodies.addText(text);
    this.#isInCall = true;
  }

  #endCall(entry: JsonObject): void {
    const { call, order, check, ...volatile } = validate(schema.callSchema, entry);
    if (!this.#request || !this.#response || call !== this.calls.length + 1) throw problems.linesMissing();
    if (call > MAX_CALLS) throw problems.tooLarge();
    if (check !== checksum(this.#request, this.#response)) this.#firstEdit ??= this.#line;
    const sent = validate(schema.requestSchema, this.#request);
    const received = validate(schema.responseSchema, this.#response);
    const fields = {
      url: this.calls.at(-1)?.exchange.url,
      ...sent.request,
      ...received.response,
      ...volatile,
      reqHeaders: { ...sent.request.reqHeaders, ...volatile.reqHeaders },
      resHeaders: { ...received.response.resHeaders, ...volatile.resHeaders },
    };
    const exchange = exchangeFromJson(fields, asArray(this.run.actions).length);
    if (sent.body) exchange.req = this.#bodies.request(call, sent.body, sent.base64);
    if (received.body) exchange.res = this.#bodies.response(received.body, received.base64);
    this.calls.push({ exchange, order });
    [this.#request, this.#response, this.#isInCall] = [undefined, undefined, false];
  }
}

/** The recording is not searched for keys. `notes` says what was wrong with a file that could still be read. */
export function readJournal(content: Body): { recording: Recording; notes: Text[] } {
  refuseOversize(content.length);
  const reader = new JournalReader();
  reader.push(bytesOf(content));
  const notes = reader.finish();
  return { recording: reader.recording(), notes };
}
