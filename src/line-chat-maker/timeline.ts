import type { Call } from '../core/calls.ts';
import { callsOfOrder } from './pictures.ts';
import { ordersOf, type Run, timeOfOrder } from './run.ts';

/** One bar of the timeline: a call, or a picture from its order to its download. Times count from the run's start. */
export interface Span {
  role: string;
  call: Call;
  start: number;
  ms: number;
  failed: boolean;
}

/** The user's own pauses say nothing about the pipeline, so they shrink to this. */
const LONGEST_GAP_MS = 500;

export function timelineOf(run: Run): Span[] {
  const pictures = ordersOf(run.pictures).flatMap((order) => {
    const calls = callsOfOrder(order);
    return calls
      .slice(0, 1)
      .map((call) => ({ role: 'image', call, ms: timeOfOrder(order), failed: calls.some(({ reply }) => reply.error) }));
  });
  const others = run.roles
    .filter(({ id }) => id !== 'image')
    .flatMap(({ id, calls }) =>
      calls.map((call) => ({ role: id, call, ms: call.exchange.ms, failed: call.reply.error !== null })),
    );
  let [end, shift] = [0, null as number | null];
  return [...others, ...pictures]
    .sort((a, b) => a.call.index - b.call.index)
    .map((span) => {
      const { at } = span.call.exchange;
      // Where a recording has no times, its calls follow one another.
      let start = end;
      if (at !== null) {
        start = Math.max(0, Math.min(at - (shift ?? at - end), end + LONGEST_GAP_MS));
        shift = at - start;
      }
      end = Math.max(end, start + span.ms);
      return { ...span, start };
    });
}
