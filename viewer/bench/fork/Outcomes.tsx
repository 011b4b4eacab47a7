import type { Outcome } from '../../../src/replay/fork-outcomes.ts';
import { wilson } from '../../../src/util/statistics.ts';
import { t, tr } from '../../shared/language.ts';
import { Rate } from '../results/plots.tsx';

export const Outcomes = ({ outcomes }: { outcomes: Outcome[] }) => (
  <>
    <ul class="plain">
      {outcomes.map(({ label, tally }) => (
        <Rate key={label.en} name={tr(label)} tally={tally} interval={wilson(tally)} />
      ))}
    </ul>
    <p class="muted">{t('The ranges are 95% Wilson intervals.', '範圍是 95% Wilson 信賴區間。')}</p>
  </>
);
