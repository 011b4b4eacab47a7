import type { Call } from '../../model/call.ts';
import { jobsOf, type Run } from '../../model/run.ts';

/** One bar of the timeline: a call, or a job from its first call to its last. Times count from the run's start. */
export interface TimelineBar {
  role: string;
  call: Call;
  start: number;
  ms: number;
  failed: boolean;
}

/** Longer gaps are the user's own pauses, and are shortened to this. */
const LONGEST_GAP_MS = 500;

export function timelineOf(run: Run): TimelineBar[] {
  const jobs = new Map(jobsOf(run).flatMap((job) => job.calls.map((call) => [call, job])));
  const spans = run.roles.flatMap(({ id, calls }) =>
    calls.flatMap((call) => {
      const job = jobs.get(call) ?? { calls: [call], ms: call.exchange.ms };
      return job.calls[0] === call
        ? { role: id, call, ms: job.ms, failed: job.calls.some(({ reply }) => reply.error) }
        : [];
    }),
  );
  let [end, shift] = [0, null as number | null];
  return spans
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
