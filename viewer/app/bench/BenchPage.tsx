import { useState } from 'preact/hooks';
import { slug } from '../../../src/core/recording/names.ts';
import { UserError } from '../../../src/core/text.ts';
import { hostOf } from '../../../src/core/urls.ts';
import { type Bench, benchFromJson, plannedCalls } from '../../../src/experiments/bench.ts';
import { writeBench } from '../../../src/experiments/results.ts';
import { openSlots } from '../../../src/experiments/runner.ts';
import { getBench } from '../../../src/store/benches.ts';
import { store } from '../../../src/store/shared.ts';
import { BenchResults } from '../../bench/Results.tsx';
import { benchTitle } from '../../bench/title.ts';
import { dateTime, joined } from '../../shared/format.ts';
import { t, tr } from '../../shared/language.ts';
import { Loading, Problem } from '../../shared/parts.tsx';
import { download } from '../files.ts';
import { PublishBenchDialog } from '../profiles.ts';
import { ShowcaseDialog } from '../ShowcaseDialog.tsx';
import { useStored } from '../store-hooks.ts';
import { activities } from './running.ts';
import { StartDialog } from './StartDialog.tsx';
import { removeBench } from './stored.ts';

async function loadBench(id: string): Promise<Bench> {
  const stored = await getBench(store, id);
  if (!stored)
    throw new UserError('This bench is not here. It may have been deleted.', '找不到這個評測，可能已被刪除。');
  return benchFromJson(stored);
}

export function BenchPage({ id, path }: { id: string; path: string[] }) {
  const { value: bench, error } = useStored(() => loadBench(id), [id]);
  const [dialog, setDialog] = useState<'start' | 'publish' | 'page' | null>(null);
  if (!bench) return error ? <Problem error={error} /> : <Loading />;
  const { stopper, note } = activities.value[id] ?? {};
  const [total, open] = [plannedCalls(bench), openSlots(bench).length];
  const close = () => setDialog(null);
  return (
    <>
      <div class="stack tight">
        <h1>{benchTitle(bench)}</h1>
        <p class="muted">{joined(bench.model, hostOf(bench.baseUrl), dateTime(bench.at))}</p>
        <div class="row">
          <progress aria-label={t('Replies', '回覆')} value={total - open} max={total} />
          <span role="status">
            {t(`${total - open} of ${total} replies`, `已收到 ${total - open}／${total} 則回覆`)}
          </span>
          {stopper ? (
            <button type="button" onClick={() => stopper.abort()}>
              {t('Stop', '停止')}
            </button>
          ) : (
            <>
              <button type="button" class="primary" onClick={() => setDialog('start')}>
                {open > 0 ? t('Resume', '繼續') : t('More repeats', '增加重複次數')}
              </button>
              <button
                type="button"
                class="quiet"
                onClick={() => download(`bench-${slug(benchTitle(bench))}.json`, writeBench(bench))}
              >
                {t('Export JSON', '匯出 JSON')}
              </button>
              <button type="button" class="quiet" onClick={() => setDialog('page')}>
                {t('Standalone page', '獨立網頁')}
              </button>
              <button type="button" class="quiet" onClick={() => setDialog('publish')}>
                {t('Publish', '發布')}
              </button>
              <button type="button" class="quiet danger" onClick={() => removeBench(bench)}>
                {t('Delete', '刪除')}
              </button>
            </>
          )}
        </div>
        {note && (
          <p class="note warning" role="status">
            {tr(note)}
          </p>
        )}
      </div>
      <BenchResults id={id} bench={bench} path={path} />
      {dialog === 'start' && <StartDialog subject={bench} onClose={close} />}
      {dialog === 'publish' && <PublishBenchDialog bench={bench} onClose={close} />}
      {dialog === 'page' && <ShowcaseDialog ids={[]} benchId={id} onClose={close} />}
    </>
  );
}
