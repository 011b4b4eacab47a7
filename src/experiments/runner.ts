import type { App } from '../model/run.ts';
import { unique } from '../util/json.ts';
import { explain, say, type Text, UserError } from '../util/text.ts';
import { type Bench, isRerun, type Trial, withTrials } from './bench.ts';
import { classifyFailure } from './failures.ts';
import { hostAsked, openSlots, type Slot, slotKey } from './progress.ts';
import { requestFor } from './requests.ts';
import type { HttpAnswer, Send } from './send.ts';
import { errorText, replyIn, storedReplyOf } from './trial.ts';

export const DEFAULT_CONCURRENCY = 2;
export const DEFAULT_TIMEOUT_MS = 60_000;
const TRIES = { limited: 8, broken: 3 };
const BACKOFF_MS = 500;
const GRACE_MS = 1000;
/** This many failures in a row end the bench. */
const MOST_IN_A_ROW = 6;

/** A sender throws this if no later call could succeed either, as when the tab that relays them has closed. */
export class FatalSendError extends UserError {}

export interface RunOptions {
  /** Sends to the bench's `baseUrl`. To continue at another address, revise the bench first. */
  send: Send;
  /** Starts no more calls. Those under way are paid for, so they get `graceMs` to end before they are given up. */
  stop: AbortSignal;
  /** A rerun's replies are checked by the rules of its app too. */
  apps: App[];
  graceMs?: number;
  concurrency?: number;
  timeoutMs?: number;
  /** Called with the current bench after each trial, and once more to store why it halted. */
  save(bench: Bench): Promise<unknown>;
  /** `cause` is a sentence. */
  onWait?(ms: number, cause: Text): void;
}

export interface BenchOutcome {
  bench: Bench;
  /** Why it could go no further. */
  halt: Text | null;
}

function sleep(ms: number, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const wake = () => {
      clearTimeout(timer);
      signal.removeEventListener('abort', wake);
      resolve();
    };
    const timer = setTimeout(wake, signal.aborted ? 0 : ms);
    signal.addEventListener('abort', wake);
  });
}

/** Resolves to null as soon as the signal fires, even if the work ignores the signal. */
function unlessAborted<Value>(work: Promise<Value>, signal: AbortSignal): Promise<Value | null> {
  return new Promise((resolve, reject) => {
    const giveUp = () => resolve(null);
    signal.addEventListener('abort', giveUp);
    work.then(resolve, reject).finally(() => signal.removeEventListener('abort', giveUp));
  });
}

/** Whether failures in a row are too many, and too widely spread, to be the fault of one prompt or one case. */
function isHopeless(bench: Bench, failures: Slot[]): boolean {
  const spans = (key: 'prompt' | 'case', all: unknown[]) =>
    unique(failures.map((trial) => trial[key])).length >= Math.min(2, all.length);
  const isSpread = spans('prompt', bench.prompts) && (isRerun(bench) || spans('case', bench.cases));
  return failures.length >= MOST_IN_A_ROW && isSpread;
}

export async function runBench({ halt: _earlier, ...start }: Bench, options: RunOptions): Promise<BenchOutcome> {
  const { send, save, onWait, concurrency = DEFAULT_CONCURRENCY, timeoutMs = DEFAULT_TIMEOUT_MS } = options;
  const outcome: BenchOutcome = { bench: start, halt: null };
  const [halted, givenUp, ended] = [new AbortController(), new AbortController(), new AbortController()];
  const signal = AbortSignal.any([options.stop, halted.signal]);
  const slots = openSlots(start);
  /** A rate limit is the account's, so one refusal holds back every worker. */
  let quietUntil = 0;
  let hasAnswered = false;
  let failures: Trial[] = [];

  options.stop.addEventListener('abort', () =>
    sleep(options.graceMs ?? GRACE_MS, ended.signal).then(() => givenUp.abort()),
  );

  function halt(reason: Text): null {
    outcome.halt ??= reason;
    halted.abort();
    return null;
  }

  /** Null where the bench ended first. The slot then stays open. */
  async function attempt(slot: Slot): Promise<Trial | null> {
    const request = requestFor(start, slot);
    const tried = { limited: 0, broken: 0 };
    for (;;) {
      while (Date.now() < quietUntil && !signal.aborted) await sleep(quietUntil - Date.now(), signal);
      if (signal.aborted) return null;
      const began = Date.now();
      let silence: Text | undefined;
      const ending = AbortSignal.any([givenUp.signal]);
      const answer = await unlessAborted(send(request, { timeoutMs, signal: ending }), ending).catch(
        (error): HttpAnswer | null => {
          silence = explain(error);
          return error instanceof FatalSendError ? halt(silence) : { status: 0, headers: {}, body: silence.en };
        },
      );
      if (!answer) return null;
      const made = { ...slot, ms: Date.now() - began, host: hostAsked(start) };
      const reply = replyIn(request, answer);
      if (!reply.error) {
        [hasAnswered, failures] = [true, []];
        return { ...made, error: null, ...storedReplyOf(options.apps, start, request, answer, reply) };
      }
      const error = errorText(answer, reply.error);
      const failed = { ...made, text: null, error };
      const trouble = classifyFailure(answer, reply.error, error, hasAnswered);
      if (trouble.kind === 'halt') return halt(trouble.reason);
      if (trouble.kind === 'own') return failed;
      if (trouble.kind === 'unknown' || ++tried[trouble.kind] >= TRIES[trouble.kind]) {
        failures.push(failed);
        if (isHopeless(start, failures) && slots.length > 0) {
          const [times, last] = [failures.length, silence ?? say(error, error)];
          halt(say(`${times} calls in a row failed (${last.en}).`, `連續 ${times} 次呼叫失敗（${last.zh}）。`));
        }
        return failed;
      }
      const wait = trouble.wait ?? BACKOFF_MS * 2 ** (tried[trouble.kind] - 1);
      const cause =
        trouble.kind === 'limited'
          ? say('The provider is busy.', '供應商忙碌中。')
          : (silence ?? say(`The provider failed (${error}).`, `供應商出錯了（${error}）。`));
      if (!signal.aborted) onWait?.(wait, cause);
      if (trouble.kind === 'limited' || trouble.wait !== null) quietUntil = Math.max(quietUntil, Date.now() + wait);
      else await sleep(wait, signal);
    }
  }

  async function work(): Promise<void> {
    for (let slot = slots.shift(); slot && !signal.aborted; slot = slots.shift()) {
      const trial = await attempt(slot);
      if (!trial) return;
      const others = outcome.bench.trials.filter((other) => slotKey(other) !== slotKey(trial));
      outcome.bench = withTrials(outcome.bench, [...others, trial]);
      await save(outcome.bench);
    }
  }

  await Promise.all(Array.from({ length: concurrency }, () => work().catch((error) => halt(explain(error)))));
  ended.abort();
  if (outcome.halt) {
    outcome.bench = { ...outcome.bench, halt: outcome.halt };
    // The bench may have halted because saving fails, so a failure here is ignored. The caller still gets the bench.
    await save(outcome.bench).catch(() => {});
  }
  return outcome;
}
