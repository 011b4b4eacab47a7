// One replay of a recording. The command line, the proxy and the extension all ask it what to do with a request.
import type { Run } from '../analysis/run.ts';
import { type Body, bodyFrom } from '../core/bytes.ts';
import type { Exchange, Recording } from '../core/recording/types.ts';
import type { HeaderList } from '../core/redact/headers.ts';
import type { Text } from '../core/text.ts';
import { pathOf } from '../core/urls.ts';
import type { Call } from '../providers/calls.ts';
import { type Change, noteChanges } from './changes.ts';
import { matchRequest, unusedCalls } from './match.ts';
import { newProgress } from './progress.ts';
import { type Failure, type Reply, refusalReply } from './served.ts';

/** A request as the program made it, with its keys. The body is not compressed. */
export interface ReplayRequest {
  method: string;
  url: string;
  headers: HeaderList;
  body: Body | null;
}

export type Decision =
  /** `call` is the index of the recorded call. */
  | { action: 'serve'; served: Reply | Failure; call: number | null }
  /** Where `edited` is false, the original request goes out untouched. */
  | { action: 'forward'; request: ReplayRequest; edited: boolean }
  /** `reply` is an error in the shape of the request's own API. */
  | { action: 'refuse'; why: Text; reply: Reply };

export interface ReplayOptions {
  /** A request that is not in the recording is forwarded. */
  live?: boolean | undefined;
  /** What these match is no difference. */
  ignore?: RegExp[] | undefined;
  /** An unused reply is no failure, and a new recording keeps it. */
  allowUnused?: boolean | undefined;
}

export class ReplaySession {
  readonly recording: Recording;
  readonly options: ReplayOptions;
  /** `differing` is part of `replayed`. `refused` is by reason. */
  readonly counts = { asked: 0, replayed: 0, differing: 0, live: 0, refused: new Map<string, number>() };
  readonly changes: Change[] = [];
  readonly #readRun: (recording: Recording) => Run;
  readonly #progress = newProgress();
  readonly #keys = new Set<string>();
  #run: Run | undefined;

  constructor(recording: Recording, readRun: (recording: Recording) => Run, options: ReplayOptions = {}) {
    this.recording = recording;
    this.options = options;
    this.#readRun = readRun;
  }

  get run(): Run {
    this.#run ??= this.#readRun(this.recording);
    return this.#run;
  }

  get unused(): Call[] {
    return unusedCalls(this.run, this.#progress);
  }

  /** The recorded calls that a new recording keeps although no request asked for them. */
  get keptExchanges(): Exchange[] {
    return this.options.allowUnused ? this.unused.map(({ exchange }) => ({ ...exchange, replayed: true })) : [];
  }

  /** Keys that must not show in a difference or an error. */
  addKeys(keys: Iterable<string>): void {
    for (const key of keys) this.#keys.add(key);
  }

  /** Whether the recording has a call with this method and address, such as a tool's. */
  knows({ method, url }: Pick<ReplayRequest, 'method' | 'url'>): boolean {
    return this.recording.exchanges.some((one) => one.method === method && pathOf(one.url) === pathOf(url));
  }

  async decide(request: ReplayRequest): Promise<Decision> {
    const { counts } = this;
    const body = request.body instanceof Uint8Array ? bodyFrom(request.body) : request.body;
    const options = { live: this.options.live ?? false, keys: [...this.#keys] };
    const match = matchRequest(this.run, this.#progress, { ...request, body }, options);
    const { served } = match;
    noteChanges(this.changes, match);
    if (served?.kind === 'refusal') return this.refuse(request, served.why);
    counts.asked++;
    if (!served) {
      counts.live++;
      return { action: 'forward', request, edited: false };
    }
    counts.replayed++;
    if (match.kind === 'differs') counts.differing++;
    return { action: 'serve', served, call: match.recorded?.index ?? null };
  }

  /** Counts a call to a model that cannot be answered, which fails the replay. */
  refuse(_request: Pick<ReplayRequest, 'url'>, why: Text): Extract<Decision, { action: 'refuse' }> {
    const { counts } = this;
    counts.asked++;
    counts.refused.set(why.en, (counts.refused.get(why.en) ?? 0) + 1);
    return { action: 'refuse', why, reply: refusalReply(`Crew Recorder replay: ${why.en}`) };
  }
}
