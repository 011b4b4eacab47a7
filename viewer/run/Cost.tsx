// Shows costs in a run's views. Nothing is shown if the run has no prices, as on a standalone page.

import { costOf } from '../../src/analysis/cost/cost.ts';
import { costNotes, costText } from '../../src/analysis/cost/wording.ts';
import type { Call } from '../../src/model/call.ts';
import type { Run } from '../../src/model/run.ts';
import { paragraph } from '../../src/util/text.ts';
import { t, tr } from '../shared/language.ts';
import { href } from '../shared/router.ts';
import { useRun } from './context.ts';

/** The cost as a short phrase. It is empty for requests that cost nothing, such as a download. */
export function costLabel({ prices }: Run, calls: Call[]): string {
  const cost = prices && costOf(prices, calls);
  if (!cost || (cost.dollars === 0 && cost.sources.length === 0)) return '';
  if (cost.dollars === null) return t('cost unknown', '費用不明');
  return cost.unknown > 0 ? tr(costText(cost)) : t('about ', '約 ') + tr(costText(cost));
}

/** Says where the cost of these calls comes from and what it leaves out, with a link to set prices. */
export function CostNotes({ calls }: { calls: Call[] }) {
  const { id, run } = useRun();
  if (!run.prices) return null;
  const cost = costOf(run.prices, calls);
  const notes = costNotes(cost, run.prices);
  if (notes.length === 0) return null;
  return (
    <p class="muted cost-notes">
      {tr(paragraph(notes))} <a href={href('run', id, 'prices')}>{t('Set your own prices', '設定自己的價格')}</a>
    </p>
  );
}
