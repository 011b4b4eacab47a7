import { type Bench, isRerun } from '../../src/experiments/bench.ts';
import { progressOf } from '../../src/experiments/progress.ts';
import { slug } from '../../src/model/recording-names.ts';
import { type InvalidBench, loadBenches } from '../host/load-benches.ts';
import { benchTitle } from '../shared/bench-title.ts';
import { Card, ErrorMessage, Tag } from '../shared/components.tsx';
import { download } from '../shared/files.ts';
import { joined } from '../shared/format.ts';
import { t, tr } from '../shared/language.ts';
import { href } from '../shared/router.ts';
import { benchDetails } from './facts.ts';
import { useBenches } from './hooks.ts';
import { removeBench } from './stored.ts';

/** A bench that cannot be read. It can still be exported, to be fixed by hand. */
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

function Line({ bench, isRunning }: { bench: Bench; isRunning: boolean }) {
  const { answered, failed, total } = progressOf(bench);
  return (
    <li class="call-line">
      <a href={href('bench', bench.id)}>{benchTitle(bench)}</a>
      {isRerun(bench) && <Tag>{t('Tried again', '重試')}</Tag>}
      <span class="muted">{joined(benchDetails(bench), `${answered}/${total}`)}</span>
      {failed > 0 && <Tag tone="error">{t(`${failed} failed`, `${failed} 次失敗`)}</Tag>}
      {isRunning && <Tag>{t('Running', '執行中')}</Tag>}
      {bench.halt && !isRunning && <Tag tone="warning">{t('Stopped early', '提早停止')}</Tag>}
    </li>
  );
}

export function BenchList() {
  const { value, error } = useBenches(loadBenches, []);
  const { benches = [], invalid = [] } = value?.loaded ?? {};
  return (
    <>
      <ErrorMessage error={error} />
      {invalid.map((one) => (
        <Invalid key={one.record.id} {...one} />
      ))}
      {benches.length > 0 && (
        <Card title={t('Results', '評測結果')}>
          <ul class="plain call-list">
            {benches.map((bench) => (
              <Line key={bench.id} bench={bench} isRunning={value?.running.includes(bench.id) ?? false} />
            ))}
          </ul>
        </Card>
      )}
    </>
  );
}
