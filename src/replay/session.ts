// One replay of a recording. The command line, the proxy and the extension all ask it what to do with a request.

import { keysInRequest } from '../masking/key-mask.ts';
import type { Call } from '../model/call.ts';
import type { Exchange, Recording } from '../model/recording.ts';
import type { Run } from '../model/run.ts';
import { explain, say, type Text } from '../util/text.ts';
import { hostOf, pathOf } from '../util/urls.ts';
import { type Change, maskChange, noteChanges } from './changes.ts';
import { type Match, Matcher } from './match.ts';
import { newProgress, type Progress } from './progress.ts';
import { type Failure, type Reply, type Served, wasCutOff } from './recorded-reply.ts';
import { refusalReply } from './refusal.ts';
import type { ReplayRequest } from './requests.ts';
import { type Counts, type Cursor, newReplayState, type ReplayState } from './state.ts';

export type { ReplayRequest };

export type Decision =
  /** `call` is the index of the recorded call. */
  | { action: 'serve'; served: Reply | Failure; call: number | null }
  /** Where `edited` is false, the original request goes out untouched. */
  | { action: 'forward'; request: ReplayRequest; edited: boolean }
  /** `reply` is an error in the shape of the request's own API. */
  | { action: 'refuse'; why: Text; reply: Reply };

/** The reply that an app's own hooks chose. */
export interface AppChoice {
  served: Served;
  /** The call whose request this one should equal. */
  recorded: Call | null;
}

/** Another reply than the recorded one, or a request to send to the provider. */
export type Intervention = { served: Reply } | { request: ReplayRequest };

export interface ReplayOptions {
  /** A request that is not in the recording is forwarded. */
  live?: boolean | undefined;
  /** Once this many have been forwarded, the rest are refused. */
  maxLive?: number | undefined;
  /** What these match is no difference. */
  ignore?: RegExp[] | undefined;
  /** An unused reply is no failure, and a new recording keeps it. */
  allowUnused?: boolean | undefined;
  /** Leaves out recorded requests that are no calls, such as an app's check of its allowance. */
  isPipelineRequest?: ((exchange: Exchange) => boolean) | undefined;
  /** Chooses the replies for an app whose steps are known. It moves `cursor` on. */
  chooseInApp?: ((run: Run, cursor: Cursor, request: ReplayRequest) => AppChoice) | undefined;
  /** May take its time, and replace what would happen to a request. It can forward one only with `live`. */
  intervene?: ((request: ReplayRequest, match: Match) => Promise<Intervention | undefined>) | undefined;
}

const addressOf = ({ method, url }: Pick<ReplayRequest, 'method' | 'url'>) =>
  `${method} ${hostOf(url)} ${pathOf(url).replace(/^\w+:\/\/[^/]*/, '')}`;

export class ReplaySession {
  readonly recording: Recording;
  /** Both may be replaced between requests, as with what was stored before the process was stopped. */
  options: ReplayOptions;
  state: ReplayState = newReplayState();
  readonly #readRun: (recording: Recording) => Run;
  readonly #matcher: Matcher;
  #addresses: Set<string> | undefined;
  #run: Run | undefined;

  constructor(recording: Recording, readRun: (recording: Recording) => Run, options: ReplayOptions = {}) {
    this.recording = recording;
    this.options = options;
    this.#readRun = readRun;
    this.#matcher = new Matcher({
      exchanges: recording.exchanges,
      readRun: () => this.run,
      ignore: options.ignore,
      isPipelineRequest: options.isPipelineRequest,
    });
  }

  /** Read on first use. A replay in which nothing differs never needs it. */
  get run(): Run {
    this.#run ??= this.#readRun(this.recording);
    return this.#run;
  }

  get counts(): Counts {
    return this.state.counts;
  }

  get changes(): Change[] {
    return this.state.changes;
  }

  /** The indexes of the recorded replies that no request has asked for. */
  get unused(): number[] {
    return this.#matcher.unused(this.state.progress);
  }

  /** The recorded calls that a new recording keeps although no request asked for them. */
  get keptExchanges(): Exchange[] {
    if (!this.options.allowUnused) return [];
    const { uses } = this.state.progress;
    return this.recording.exchanges.flatMap((exchange, index) => (uses[index] ? [] : { ...exchange, replayed: true }));
  }

  /** Keys that must not show in a difference or an error, also in those that were noted before. */
  addKeys(keys: Iterable<string>): void {
    if (!this.#matcher.addKeys(keys)) return;
    const { state } = this;
    state.changes = state.changes.map((change) => maskChange(change, this.#matcher.mask));
    for (const refusal of state.counts.refused) refusal.why = this.#masked(refusal.why);
  }

  /** Whether the recording has a call with this method, host and path, such as a tool's. */
  knows(request: Pick<ReplayRequest, 'method' | 'url'>): boolean {
    this.#addresses ??= new Set(this.recording.exchanges.map(addressOf));
    return this.#addresses.has(addressOf(request));
  }

  /** For the first request of a page that was loaded anew. If only a fresh replay has its reply, this one starts over. */
  startOverIfRepeated(request: ReplayRequest): void {
    const fits = (progress: Progress) => {
      const { served, differences } = this.#matcher.match(progress, request);
      return served.kind !== 'refusal' && differences.length === 0;
    };
    if (fits(structuredClone(this.state.progress)) || !fits(newProgress())) return;
    this.state.progress = newProgress();
    delete this.state.hasForked;
  }

  /** A reply is chosen before anything is awaited, so requests are matched in the order in which they came. */
  async decide(request: ReplayRequest): Promise<Decision> {
    const { live, maxLive, intervene } = this.options;
    const match = this.#match(request);
    const { served, recorded, differences, ignored } = match;
    noteChanges(this.changes, match);
    const instead = await intervene?.(request, match);
    const { counts } = this;
    if (differences.length > 0) counts.differing++;
    if (instead && 'served' in instead) return this.#serve(instead.served, recorded);
    if (live && (instead || this.#needsProvider(match))) {
      if (counts.live >= (maxLive ?? Infinity))
        return this.refuse(request, say('the live calls that were allowed are used up.', '允許的即時呼叫已經用完。'));
      counts.asked++;
      counts.live++;
      const sent = instead?.request ?? request;
      return { action: 'forward', request: sent, edited: sent !== request };
    }
    if (served.kind === 'refusal') return this.refuse(request, served.why);
    for (const kind of ignored) counts.ignored[kind] = (counts.ignored[kind] ?? 0) + 1;
    return this.#serve(served, recorded);
  }

  /** Counts a call to a model that cannot be answered, which fails the replay. */
  refuse({ url }: Pick<ReplayRequest, 'url'>, reason: Text): Extract<Decision, { action: 'refuse' }> {
    const { counts } = this;
    const why = this.#masked(reason);
    const known = counts.refused.find((refusal) => refusal.why.en === why.en);
    if (known) known.calls++;
    else counts.refused.push({ why, calls: 1 });
    counts.asked++;
    return { action: 'refuse', why, reply: refusalReply(url, `Crew Recorder replay: ${why.en}`) };
  }

  #match(request: ReplayRequest): Match {
    const { progress, cursor } = this.state;
    const unmatched = { recorded: null, differences: [], role: null, ignored: [] };
    try {
      this.addKeys(keysInRequest(request.url, request.headers));
      const choice = this.options.chooseInApp?.(this.run, cursor, request);
      if (!choice) return this.#matcher.match(progress, request);
      const { served, recorded } = choice;
      return { ...(recorded ? this.#matcher.compare(progress, recorded.index, request) : unmatched), served };
    } catch (error) {
      const { en, zh } = explain(error);
      const why = say(`a request could not be matched: ${en}`, `無法比對請求：${zh}`);
      return { ...unmatched, served: { kind: 'refusal', why } };
    }
  }

  #needsProvider({ served, recorded, differences, isElsewhere }: Match): boolean {
    const exchange = this.recording.exchanges[recorded ?? -1];
    const isCutOff = exchange !== undefined && wasCutOff(exchange);
    return served.kind === 'refusal' || differences.length > 0 || isElsewhere === true || isCutOff;
  }

  #serve(served: Reply | Failure, call: number | null): Decision {
    this.counts.asked++;
    this.counts.replayed++;
    return { action: 'serve', served, call };
  }

  #masked({ en, zh }: Text): Text {
    return say(this.#matcher.mask.text(en), this.#matcher.mask.text(zh));
  }
}
