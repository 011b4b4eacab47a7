import { useMemo, useState } from 'preact/hooks';
import { fullTitleOf } from '../../src/analysis/overview/titles.ts';
import { excerpt } from '../../src/util/text.ts';
import { source } from '../host/host.ts';
import { pipelinesIn } from '../host/pipelines.ts';
import type { RunRow } from '../host/source.ts';
import { SelectField } from '../shared/Field.tsx';
import { dateTime, joined } from '../shared/format.ts';
import { t } from '../shared/language.ts';
import { useAsync } from '../shared/use-async.ts';

function newestAlike(rows: RunRow[], id: string): string | undefined {
  const pipeline = pipelinesIn(rows).find(({ runs }) => runs.some((run) => run.id === id));
  return pipeline?.runs.findLast((run) => run.id !== id)?.id;
}

/** Lets the user pick a run other than `id`. The newest run of the same pipeline is preselected. */
export function useRunPicker(id: string, label = t('The other run', '另一次跑程'), first = '') {
  const { value: all = [], loading } = useAsync(() => source.list(), [id]);
  const rows = all.filter((row) => row.id !== id);
  const alike = useMemo(() => id && newestAlike(all, id), [all, id]);
  const [picked, pick] = useState(first);
  const otherId = picked || alike || rows[0]?.id;
  const options = rows.map((row): [string, string] => [
    row.id,
    joined(excerpt(fullTitleOf(row), 40), dateTime(row.at)),
  ]);
  const none = !loading && <p class="muted">{t('There is no run to choose yet.', '還沒有可以選的跑程。')}</p>;
  return {
    otherId,
    picker: otherId ? <SelectField label={label} value={otherId} options={options} onValue={pick} /> : none,
  };
}
