import { excerpt, explain, say, type Text } from '../core/text.ts';
import { readReply } from '../providers/reply.ts';
import { answeredTrials, type Bench, type Trial } from './bench.ts';
import type { Judge } from './judge.ts';
import { waitAskedBy } from './waits.ts';

export const DEFAULT_CONCURRENCY = 2;
export const DEFAULT_TIMEOUT_MS = 60_000;
const TRIES = { limited: 8, broken: 3 };
const BACKOFF_MS = 500;
/** No later call would fare better after one of these. */
const REFUSED = [401, 402, 403, 404];

type Slot = Pick<Trial, 'prompt' | 'case' | 'repeat'>;

const keyOf = (slot: Slot) => `${slot.prompt} ${slot.case} ${slot.repeat}`;

/**
 * The calls that have no reply yet, failed ones included. Prompts take turns on each case, and take turns at going
 * first, so that a provider's drift touches all alike.
 */
export function openSlots(bench: Bench): Slot[] {
  const { prompts, cases, repeats } = bench;
  const answered = new Set(answeredTrials(bench).map(keyOf));
  const all = Array.from({ length: repeats }, (_, repeat) =>
    cases.flatMap((_case, position) =>
      prompts.map((_prompt, turn) => ({ prompt: (turn + repeat) % prompts.length, case: position, repeat })),
    ),
  );
  return all.flat().filter((slot) => !answered.has(keyOf(slot)));
}

export interface RunOptions {
  judge: Judge;
  /** Starts no more calls. Those under way are paid for, so they are still awaited and kept. */
  stop: AbortSignal;
  concurrency?: number;
  timeoutMs?: number;
  /** Called after each trial, with the bench as it then stands. */
  save(bench: Bench): Promise<unknown>;
  onWait?(ms: number): void;
}

export interface Outcome {
  bench: Bench;
  /** Why the provider let it go no further. */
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

export async function runBench(start: Bench, options: RunOptions): Promise<Outcome> {
  const { judge, save, onWait, concurrency = DEFAULT_CONCURRENCY, timeoutMs = DEFAULT_TIMEOUT_MS } = options;
  const outcome: Outcome = { bench: start, halt: null };
  const halted = new AbortController();
  const signal = AbortSignal.any([options.stop, halted.signal]);
  const slots = openSlots(start);
  /** A rate limit is the account's, so one refusal holds back every worker. */
  let quietUntil = 0;

  function halt(reason: Text): null {
    outcome.halt ??= reason;
    halted.abort();
    return null;
  }

  /** Null where the bench ended first. The slot then stays open. */
  async function attempt(slot: Slot): Promise<Trial | null> {
    const messages = [
      { role: 'system', content: start.prompts[slot.prompt]?.text ?? '' },
      { role: 'user', content: start.cases[slot.case]?.script ?? '' },
    ];
    const tried = { limited: 0, broken: 0 };
    for (;;) {
      while (Date.now() < quietUntil && !signal.aborted) await sleep(quietUntil - Date.now(), signal);
      if (signal.aborted) return null;
      const began = Date.now();
      const { status, headers, body } = await judge({ messages, timeoutMs }).catch((error) => ({
        status: 0,
        headers: {},
        body: explain(error).en,
      }));
      const reply = readReply('chat', status, body);
      const error = reply.error && excerpt(status ? `${status}: ${reply.error.message}` : body, 500);
      const trial = { ...slot, ms: Date.now() - began, text: error === null ? reply.text : null, error };
      if (error === null) return trial;
      if (REFUSED.includes(status))
        return halt(say(`The provider refused the call (${error}).`, `供應商拒絕了呼叫（${error}）。`));
      const asked = status === 429 || status === 503 ? waitAskedBy(headers, body) : null;
      if (asked === 'allowance') return halt(say(`The allowance is spent (${error}).`, `額度已用完（${error}）。`));
      const trouble = status === 429 ? 'limited' : status === 0 || status === 408 || status >= 500 ? 'broken' : null;
      if (!trouble || ++tried[trouble] >= TRIES[trouble]) return trial;
      const wait = asked ?? BACKOFF_MS * 2 ** (tried[trouble] - 1);
      onWait?.(wait);
      if (status === 429 || asked !== null) quietUntil = Math.max(quietUntil, Date.now() + wait);
      else await sleep(wait, signal);
    }
  }

  async function work(): Promise<void> {
    for (let slot = slots.shift(); slot && !signal.aborted; slot = slots.shift()) {
      const trial = await attempt(slot);
      if (!trial) return;
      outcome.bench = {
        ...outcome.bench,
        trials: [...outcome.bench.trials.filter((other) => keyOf(other) !== keyOf(trial)), trial],
      };
      await save(outcome.bench).catch((error) => halt(explain(error)));
    }
  }

  await Promise.all(Array.from({ length: concurrency }, work));
  return outcome;
}
