import { type Change, noteChanges } from '../../analysis/replay/changes.ts';
import { type Incoming, matchRequest, unusedCalls } from '../../analysis/replay/match.ts';
import { newProgress } from '../../analysis/replay/progress.ts';
import { refusalReply } from '../../analysis/replay/served.ts';
import type { Run } from '../../analysis/run.ts';
import { bodyFrom } from '../../core/bytes.ts';
import { digest } from '../../core/digest.ts';
import type { Exchange, Recording } from '../../core/recording/types.ts';
import { keysInEnvironment } from '../../core/redact/environment.ts';
import { pathOf } from '../../core/urls.ts';
import type { Outcome } from '../../node/questions.ts';
import { readRun } from '../../profiles/index.ts';
import type { Call } from '../../providers/calls.ts';

export interface SessionOptions {
  live: boolean;
  /** Whether `withMark` will be asked. */
  marks: boolean;
}

/** One replay of a run: it answers every request, and keeps count for the report. */
export class ReplaySession {
  readonly recording: Recording;
  /** `differing` is part of `replayed`. `refused` is by reason. */
  readonly counts = { asked: 0, replayed: 0, differing: 0, live: 0, refused: new Map<string, number>() };
  readonly changes: Change[] = [];
  #run: Run | undefined;
  readonly #options: SessionOptions;
  readonly #progress = newProgress();
  readonly #keys = keysInEnvironment(process.env);
  readonly #replayed = new Map<string, number>();

  constructor(recording: Recording, options: SessionOptions) {
    this.recording = recording;
    this.#options = options;
  }

  /** Reads the roles and threads. Called once the command is started, the two take their time side by side. */
  prepare(): Run {
    this.#run ??= readRun(this.recording);
    return this.#run;
  }

  get run(): Run {
    return this.prepare();
  }

  get unused(): Call[] {
    return unusedCalls(this.run, this.#progress);
  }

  answer(request: Incoming): Outcome {
    const { counts } = this;
    const { url, body: given } = request;
    const body = given instanceof Uint8Array ? bodyFrom(given) : given;
    const match = matchRequest(
      this.run,
      this.#progress,
      { ...request, body },
      { live: this.#options.live, keys: this.#keys },
    );
    const { served } = match;
    noteChanges(this.changes, match);
    if (served?.kind === 'refusal') return this.refuse(served.why.en);
    counts.asked++;
    if (!served) {
      counts.live++;
      return { kind: 'live' };
    }
    counts.replayed++;
    if (match.kind === 'differs') counts.differing++;
    if (this.#options.marks) tally(this.#replayed, digest([url, body]));
    return served;
  }

  refuse(why: string): Outcome {
    this.counts.asked++;
    tally(this.counts.refused, why);
    return refusalReply(`Crew Recorder replay: ${why}`);
  }

  /** For a call that went past the global fetch. */
  noteBlocked(url: string): Outcome {
    const end = pathOf(url).split('/').at(-1);
    return this.refuse(`a call to …/${end} did not use the global fetch, and was stopped. Add --proxy.`);
  }

  /** Marks a call of the new run where it was answered from the recording. It must not be masked yet. */
  readonly withMark = (exchange: Exchange): Exchange => {
    const key = digest([exchange.url, exchange.req]);
    const left = this.#replayed.get(key) ?? 0;
    if (left === 0) return exchange;
    this.#replayed.set(key, left - 1);
    return { ...exchange, replayed: true };
  };
}

const tally = (counts: Map<string, number>, key: string) => counts.set(key, (counts.get(key) ?? 0) + 1);
