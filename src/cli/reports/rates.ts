import { type Tally, wilson } from '../../util/statistics.ts';

const PLOT_WIDTH = 20;

export const RANGES = 'Ranges are 95% Wilson intervals, plotted from 0 to 100%.';

/** A count, a plot of its interval, and the interval in figures. */
export function rate({ k, n }: Tally, { low, high } = wilson({ k, n })): string {
  const column = (share: number) => Math.round(share * PLOT_WIDTH);
  const mark = (at: number) => (at === column(k / n) ? '●' : at >= column(low) && at <= column(high) ? '─' : ' ');
  const plot = Array.from({ length: PLOT_WIDTH + 1 }, (_, at) => mark(at)).join('');
  return `${`${k}/${n}`.padStart(7)}  |${plot}|  ${Math.round(low * 100)}–${Math.round(high * 100)}%`;
}
