import { useMemo } from 'preact/hooks';
import { uncheckedOf } from '../../src/analysis/checks/unchecked.ts';
import type { Run } from '../../src/model/run.ts';
import { joined } from '../shared/format.ts';
import { t, tr } from '../shared/language.ts';

/** Lists the user's checks that could not be applied to this run, so that no findings is not mistaken for a pass. */
export function UncheckedNotes({ run }: { run: Run }) {
  const unchecked = useMemo(() => uncheckedOf(run), [run]);
  const off = joined(...(run.checks.off ?? []));
  if (unchecked.length === 0 && !off) return null;
  return (
    <ul class="note warning unchecked" aria-label={t('Not checked', '未檢查的項目')}>
      {unchecked.map(({ key, text }) => (
        <li key={key}>{tr(text)}</li>
      ))}
      {off && <li>{t(`Rules switched off: ${off}`, `已關閉的規則：${off}`)}</li>}
    </ul>
  );
}
