import { useState } from 'preact/hooks';
import browser from 'webextension-polyfill';
import { count } from '../../src/core/text.ts';
import { removeSite } from '../../src/extension/protocol/sites.ts';
import { countRuns, deleteEverything } from '../../src/store/runs.ts';
import { readSetting } from '../../src/store/settings.ts';
import { store } from '../../src/store/shared.ts';
import { size } from '../shared/format.ts';
import { t } from '../shared/language.ts';
import { Card, Figures, FileButton, Loading, Problem } from '../shared/parts.tsx';
import { exportArchive, removeStagedArchive } from './archive.ts';
import { Dialog } from './Dialog.tsx';
import { importFiles } from './import.ts';
import { saving } from './run-actions.ts';
import { useStored } from './store-hooks.ts';
import { attempt } from './toasts.tsx';

const readStorage = async () => ({
  runs: await countRuns(store),
  used: (await navigator.storage.estimate()).usage ?? 0,
  sites: await readSetting(store, 'sites'),
});

const wipe = () =>
  attempt(t('Deleting…', '刪除中…'), async () => {
    await browser.storage.local.clear();
    await deleteEverything(store);
    await removeStagedArchive(0);
  });

export function StoragePage() {
  const { value, error } = useStored(readStorage, []);
  const [isAsking, setAsking] = useState(false);
  if (!value) return error ? <Problem error={error} /> : <Loading />;
  return (
    <>
      <h1>{t('Storage', '儲存空間')}</h1>
      <Card title={t('On this computer', '在這台電腦上')}>
        <Figures
          figures={[
            [t('Runs', '跑程'), count(value.runs)],
            [t('In use', '已使用'), size(value.used)],
          ]}
        />
        <p class="muted">
          {t(
            'Recordings live in this browser profile alone. Removing the extension deletes them, so export first.',
            '錄製內容只存在這個瀏覽器設定檔裡。移除擴充功能會一併刪除，請先匯出。',
          )}
        </p>
        <div class="row">
          <button type="button" class="primary" onClick={() => attempt(t('Exporting…', '匯出中…'), exportArchive)}>
            {t('Export everything', '全部匯出')}
          </button>
          <FileButton label={t('Restore an archive', '從封存檔還原')} accept=".zip" onFiles={importFiles} />
          <button type="button" class="danger" onClick={() => setAsking(true)}>
            {t('Delete everything', '全部刪除')}
          </button>
        </div>
      </Card>
      <Card title={t('Other sites that are recorded', '其他會錄製的網站')}>
        {value.sites.map((site) => (
          <div key={site} class="row">
            <code class="grow">{site}</code>
            <button type="button" onClick={() => saving(() => removeSite(site))}>
              {t('Stop recording', '停止錄製')}
            </button>
          </div>
        ))}
        <p class="muted">
          {t(
            'To add one, open it and choose “Record this site too” from the toolbar button.',
            '要新增網站，請先開啟它，再從工具列按鈕選「也錄製這個網站」。',
          )}
        </p>
      </Card>
      {isAsking && (
        <Dialog
          title={t('Delete everything?', '要全部刪除嗎？')}
          confirm={t('Delete everything', '全部刪除')}
          onConfirm={wipe}
          onClose={() => setAsking(false)}
        >
          <p>
            {t('Every run and every bench goes. This cannot be undone.', '所有跑程與評測都會被刪除，而且無法復原。')}
          </p>
        </Dialog>
      )}
    </>
  );
}
