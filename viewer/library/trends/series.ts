// The numbers of the page, in one shape for its plots and its table.

import { costText } from '../../../src/analysis/cost/wording.ts';
import { atLeast } from '../../../src/analysis/tokens/at-least.ts';
import { MEASURE_IDS, MEASURES, type MeasureId, meanOf } from '../../../src/analysis/trends/measures.ts';
import { rulesOf, tallyOf, type Version } from '../../../src/analysis/trends/versions.ts';
import { NOT_CHECKED } from '../../../src/analysis/trends/wording.ts';
import { wilson } from '../../../src/util/statistics.ts';
import { count, say } from '../../../src/util/text.ts';
import { duration, percent } from '../../shared/format.ts';
import { t, tr } from '../../shared/language.ts';
import type { RunsLink } from './address.ts';

export interface Point {
  version: number;
  /** Null where unknown. */
  at: { value: number; low: number; high: number } | null;
  label: string;
  detail: string;
  address: string;
}

export interface Series {
  id: string;
  name: string;
  top: number;
  topLabel: string;
  points: Point[];
}

const SHOW: Record<MeasureId, (value: number) => string> = {
  score: (score) => `${Number(score.toFixed(1))}`,
  tokens: (tokens) => count(Math.round(tokens)),
  ms: duration,
  dollars: (dollars) => tr(costText({ dollars, unknown: 0 })),
};

export function measureText(id: MeasureId, value: number, isPartial = false): string {
  const amount = SHOW[id](value);
  return tr(atLeast(say(amount, amount), isPartial));
}

export const rateSeries = (versions: Version[], link: RunsLink): Series[] =>
  [...rulesOf(versions)].map(([rule, title]) => ({
    id: rule,
    name: tr(title),
    top: 1,
    topLabel: percent(1),
    points: versions.map(({ number, runs }) => {
      const tally = tallyOf(runs, rule);
      const { low, high } = wilson(tally);
      const place = { version: number, address: link(number, number, rule) };
      if (tally.n === 0) return { ...place, at: null, label: tr(NOT_CHECKED), detail: '' };
      return {
        ...place,
        at: { value: tally.k / tally.n, low, high },
        label: `${tally.k}/${tally.n}`,
        detail: `${percent(low)}–${percent(high)}`,
      };
    }),
  }));

export const measureSeries = (versions: Version[], link: RunsLink): Series[] =>
  MEASURE_IDS.flatMap((id) => {
    const { name, of } = MEASURES[id];
    const points = versions.map(({ number, runs }): Point => {
      const [found, place] = [meanOf(runs, MEASURES[id]), { version: number, address: link(number) }];
      if (!found) return { ...place, at: null, label: t('unknown', '不明'), detail: '' };
      const values = runs.flatMap(({ sample }) => of(sample) ?? []);
      return {
        ...place,
        at: { value: found.mean, low: Math.min(found.mean, ...values), high: Math.max(...values) },
        label: measureText(id, found.mean, found.isPartial),
        detail:
          found.n < runs.length
            ? t(`known for ${found.n} of ${runs.length}`, `${runs.length} 次中 ${found.n} 次已知`)
            : '',
      };
    });
    if (id === 'score' && points.every(({ at }) => !at)) return [];
    const top = Math.max(0, ...points.map(({ at }) => at?.high ?? 0));
    return [{ id, name: tr(name), top, topLabel: top > 0 ? SHOW[id](top) : '', points }];
  });
