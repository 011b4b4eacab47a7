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
import { type AppState, type Counts, newReplayState, type ReplayState } from './state.ts';

export type { ReplayRequest };

export type Decision =
  /** `call` is the index of the recorded call. */
  | { action: 'serve'; served: Reply | Failure; call: number | null }
  /** If `edited` is false, the original request is sent untouched. */
  | { action: 'forward'; request: ReplayRequest; edited: boolean }
  /** `reply` is an error in the shape of the request's own API. */
  | { action: 'refuse'; why: Text; reply: Reply };

/** The reply that an app's own hooks chose. */
export interface AppChoice {
  served: Served;
  /** The call whose request this one should equal. */
  recorded: Call | null;
}

/** What a fork does with a request: it serves a reply of its own choice, or sends a request to the provider. */
export type Intervention = { served: Reply } | { request: ReplayRequest };

export interface ReplayOptions {
  /** A request that is not in the recording is forwarded. */
  live?: boolean | undefined;
  /** Once this many have been forwarded, the rest are refused. */
  maxLive?: number | undefined;
  /** Text that matches one of these patterns is left out when requests are compared. */
  ignore?: RegExp[] | undefined;
  /** An unused reply does not fail the replay, and is copied into the new recording. */
  allowUnused?: boolean | undefined;
  /** Returns false for a recorded request that is not part of the pipeline, such as an app's quota check. */
  isPipelineRequest?: ((exchange: Exchange) => boolean) | undefined;
  /** Chooses the replies for an app whose steps are known. It updates `appState`. */
  chooseInApp?: ((run: Run, appState: AppState, request: ReplayRequest) => AppChoice) | undefined;
  /** Can override what happens to a request after it was matched. It can forward a request only if `live` is set. */
  intervene?: ((request: ReplayRequest, match: Match) => Promise<Intervention | undefined>) | undefined;
}

const addressOf = ({ method, url }: Pick<ReplayRequest, 'method' | 'url'>) =>
  `${method} ${hostOf(url)} ${pathOf(url).replace(/^\w+:\/\/[^/]*/, '')}`;

export class ReplaySession {
  readonly recording: Recording;
  /** `options` and `state` may be replaced between requests. The extension restores both after its worker restarts. */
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

  /** The recording is analysed on first use, because a replay in which nothing differs never needs that. */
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

  /** Masks these API keys in every difference and error, including those that are already stored. */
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

  /** Call this with a reloaded page's first request. If that request's reply is already used, the replay starts over. */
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
    const { progress, appState } = this.state;
    const unmatched = { recorded: null, differences: [], role: null, ignored: [] };
    try {
      this.addKeys(keysInRequest(request.url, request.headers));
      const choice = this.options.chooseInApp?.(this.run, appState, request);
      if (!choice) return this.#matcher.match(progress, request);
      const { served, recorded } = choice;
      return { ...(recorded ? this.#matcher.compare(progress, recorded.index, request) : unmatched), served };
    } catch (error) {
      const { en, zh } = explain(error);
      const why = say(`a request could not be matched: ${en}`, `無法比對請求：${zh}`);
      return { ...unmatched, served: { kind: 'refusal', why } };
    }
  }

  #needsProvider({ served, recorded, differences, namesOtherResource }: Match): boolean {
    const exchange = this.recording.exchanges[recorded ?? -1];
    const isCutOff = exchange !== undefined && wasCutOff(exchange);
    return served.kind === 'refusal' || differences.length > 0 || namesOtherResource === true || isCutOff;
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
