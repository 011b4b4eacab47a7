import { useState } from 'preact/hooks';
import { type Bench, benchFromJson, plannedCalls } from '../../../src/bench/bench.ts';
import { writeBench } from '../../../src/bench/results.ts';
import { openSlots } from '../../../src/bench/runner.ts';
import { hostOf } from '../../../src/core/endpoints.ts';
import { slug } from '../../../src/core/recording/names.ts';
import { UserError } from '../../../src/core/text.ts';
import { planSiteBench } from '../../../src/publish/site-bench.ts';
import { getBench } from '../../../src/store/benches.ts';
import { store } from '../../../src/store/shared.ts';
import { BenchResults } from '../../bench/Results.tsx';
import { benchTitle } from '../../bench/title.ts';
import { dateTime, joined } from '../../shared/format.ts';
import { useAsync } from '../../shared/hooks.ts';
import { t, tr } from '../../shared/language.ts';
import { Loading, Problem } from '../../shared/parts.tsx';
import { Dialog } from '../Dialog.tsx';
import { Choice } from '../Field.tsx';
import { download } from '../files.ts';
import { ShowcaseDialog } from '../ShowcaseDialog.tsx';
import { deliver } from '../site/deliver.ts';
import { isReady, PlanView } from '../site/PlanView.tsx';
import { SiteChoice, useSite } from '../site/SiteChoice.tsx';
import { useStored } from '../store-hooks.ts';
import { activities } from './running.ts';
import { StartDialog } from './StartDialog.tsx';
import { removeBench } from './stored.ts';

function PublishBenchDialog({ bench, onClose }: { bench: Bench; onClose(): void }) {
  const chosen = useSite();
  const { site, asZip } = chosen;
  const [prompt, setPrompt] = useState(String(bench.prompts.length - 1));
  const plan = useAsync(async () => site && planSiteBench(site, bench, Number(prompt)), [site, bench, prompt]);
  return (
    <Dialog
      title={t("Publish as the site's bench", '發布為網站的評測')}
      confirm={asZip ? t('Download zip', '下載 zip') : t('Publish', '發布')}
      ready={isReady(plan)}
      onConfirm={() => plan.value && deliver(plan.value, asZip, 'bench')}
      onClose={onClose}
    >
      <Choice
        label={t('The site shows one prompt', '網站只顯示一個提示')}
        value={prompt}
        onValue={setPrompt}
        options={bench.prompts.map(({ name }, position) => [String(position), name])}
      />
      <SiteChoice chosen={chosen} />
      {site && <PlanView plan={plan} />}
    </Dialog>
  );
}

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
