import { type InvalidBench, storedBenches } from '../../../src/archive/benches.ts';
import { slug } from '../../../src/core/recording/names.ts';
import { plannedCalls } from '../../../src/experiments/bench.ts';
import { store } from '../../../src/store/shared.ts';
import { benchTitle } from '../../bench/title.ts';
import { dateTime, joined } from '../../shared/format.ts';
import { t, tr } from '../../shared/language.ts';
import { Card, Problem } from '../../shared/parts.tsx';
import { href } from '../../shared/router.ts';
import { download } from '../files.ts';
import { useStored } from '../store-hooks.ts';
import { removeBench } from './stored.ts';

/** It can still be saved as it is, to be mended by hand. */
function Invalid({ record, cause }: InvalidBench) {
  return (
    <div class="stack tight note error" role="alert">
      <p>
        {t(`The bench ${record.id} cannot be read. `, `無法讀取評測 ${record.id}。`)}
        {tr(cause)}
      </p>
      <div class="row">
        <button
          type="button"
          onClick={() => download(`bench-${slug(record.id)}.json`, JSON.stringify(record, null, 1))}
        >
          {t('Export JSON', '匯出 JSON')}
        </button>
        <button type="button" class="danger" onClick={() => removeBench(record)}>
          {t('Delete', '刪除')}
        </button>
      </div>
    </div>
  );
}

export function BenchList() {
  const { value, error } = useStored(() => storedBenches(store), []);
  const { benches = [], invalid = [] } = value ?? {};
  return (
    <>
      <Problem error={error} />
      {invalid.map((one) => (
        <Invalid key={one.record.id} {...one} />
      ))}
      {benches.length > 0 && (
        <Card title={t('Results', '評測結果')}>
          <ul class="plain call-list">
            {benches.map((bench) => (
              <li key={bench.id} class="call-line">
                <a href={href('bench', bench.id)}>{benchTitle(bench)}</a>
                <span class="muted">
                  {joined(dateTime(bench.at), bench.model, `${bench.trials.length}/${plannedCalls(bench)}`)}
                </span>
              </li>
            ))}
          </ul>
        </Card>
      )}
    </>
  );
}
