import { answered } from '../../../../providers/calls.ts';
import type { AppRun } from '../run.ts';
import { type ExecutorStep, loopsOf } from './steps.ts';

const LIMIT_ROW = /^warn\|已達迴圈上限\D*(\d+)/;
/** The app's default and its maximum. */
const USUAL_LIMITS = [30, 60];

/** Counts the turns in the last request, which repeats the whole loop, including steps that the recording lacks. */
export function turnsOf(loop: ExecutorStep[]): number {
  const last = loop.at(-1)?.call;
  const earlier = last?.request.messages.filter(({ role }) => role === 'assistant').length ?? 0;
  return earlier + (last && answered(last) ? 1 : 0);
}

/** The builds and fine-tunes that the app ended at its limit of steps. */
export function loopsAtLimit({ steps, recording }: AppRun): ExecutorStep[][] {
  const logged = recording.logs.flatMap((row) => LIMIT_ROW.exec(row)?.[1] ?? []).map(Number);
  // Our own recordings have the app's whole log. Another tool's may lack the row, so there the steps are counted
  // instead.
  const limits = recording.actions.length > 0 && recording.logs.length > 0 ? logged : [...logged, ...USUAL_LIMITS];
  const loops = loopsOf(steps);
  const open = loops.filter((loop) => loop.at(-1)?.tools.length);
  const exact = open.filter((loop) => limits.includes(turnsOf(loop)));
  return exact.length > 0 || logged.length === 0 ? exact : (open.length > 0 ? open : loops).slice(-1);
}
