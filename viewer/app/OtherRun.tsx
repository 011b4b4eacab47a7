import { useState } from 'preact/hooks';
import { fullTitleOf } from '../../src/analysis/titles.ts';
import { excerpt } from '../../src/core/text.ts';
import { listRuns } from '../../src/store/runs.ts';
import { store } from '../../src/store/shared.ts';
import { dateTime, joined } from '../shared/format.ts';
import { useAsync } from '../shared/hooks.ts';
import { t } from '../shared/language.ts';
import { Choice } from './Field.tsx';

/** Lets the user pick a run other than `id`. */
export function useOtherRun(id: string, label = t('The other run', '另一次跑程'), first = '') {
  const { value: rows = [], loading } = useAsync(() => listRuns(store, undefined, (row) => row.id !== id), [id]);
  const [picked, pick] = useState(first);
  const otherId = picked || rows[0]?.id;
  const options = rows.map((row): [string, string] => [
    row.id,
    joined(excerpt(fullTitleOf(row), 40), dateTime(row.at)),
  ]);
  const none = !loading && <p class="muted">{t('There is no run to choose yet.', '還沒有可以選的跑程。')}</p>;
  return {
    otherId,
    picker: otherId ? <Choice label={label} value={otherId} options={options} onValue={pick} /> : none,
  };
}
