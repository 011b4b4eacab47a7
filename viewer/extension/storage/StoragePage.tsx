import { useState } from 'preact/hooks';
import { askToAddSite, removeSite } from '../../../src/extension/protocol/sites.ts';
import { store } from '../../../src/extension/store.ts';
import { listBenches } from '../../../src/store/benches.ts';
import { listBin } from '../../../src/store/bin.ts';
import { countRuns } from '../../../src/store/runs.ts';
import { readSetting } from '../../../src/store/settings.ts';
import { count } from '../../../src/util/text.ts';
import { useSource } from '../../host/use-source.ts';
import { importFiles } from '../../library/import.ts';
import { Card, ErrorMessage, Figures, FileButton, Loading } from '../../shared/components.tsx';
import { Dialog } from '../../shared/Dialog.tsx';
import { size } from '../../shared/format.ts';
import { t } from '../../shared/language.ts';
import { href } from '../../shared/router.ts';
import { saving, withProgress } from '../../shared/toasts.tsx';
import { deleteAllData } from './delete-everything.ts';
import { exportArchive } from './export-archive.ts';
import { forgetWaitingSite, waitingSites } from './restore-sites.ts';

const readStorage = async () => ({
  runs: await countRuns(store),
  binned: (await listBin(store)).length,
  benches: (await listBenches(store)).length,
  used: (await navigator.storage.estimate()).usage ?? 0,
  sites: await readSetting(store, 'sites'),
  waiting: await waitingSites(),
});

export function StoragePage() {
  const { value, error } = useSource(readStorage, []);
  const [isAsking, setAsking] = useState(false);
  if (!value) return error ? <ErrorMessage error={error} /> : <Loading />;
  return (
    <>
      <h1>{t('Storage', '儲存空間')}</h1>
      <Card title={t('On this computer', '在這台電腦上')}>
        <Figures
          figures={[
            [t('Runs', '跑程'), count(value.runs)],
            [t('Disk space used', '已用空間'), size(value.used)],
          ]}
        />
        <p class="muted">
          {t(
            'Recordings are stored only in this browser profile. Removing the extension deletes them, so export them first.',
            '錄製內容只存在這個瀏覽器設定檔裡。移除擴充功能會一併刪除，請先匯出。',
          )}
        </p>
        <p class="muted">
          {t(
            `An archive holds the runs with their notes, the bin (${count(value.binned)}), the splits and merges, the benches (${count(value.benches)}), your role names, checks and prices, and the added sites. `,
            `封存檔包含跑程與其筆記、垃圾桶（${count(value.binned)}）、拆分與合併紀錄、評測（${count(value.benches)}）、你的角色名稱、檢查與價格，以及新增的網站。`,
          )}
          <a href={href('bin')}>{t('Open the bin', '開啟垃圾桶')}</a>
        </p>
        <div class="row">
          <button type="button" class="primary" onClick={() => withProgress(t('Exporting…', '匯出中…'), exportArchive)}>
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
            <button type="button" onClick={() => saving(() => removeSite(site).then(() => forgetWaitingSite(site)))}>
              {t('Stop recording', '停止錄製')}
            </button>
          </div>
        ))}
        {value.waiting.map((site) => (
          <div key={site} class="stack tight">
            <p>
              <code>{site}</code>{' '}
              <span class="muted">
                {t(
                  'This site came from an archive. It is not recorded until you allow it.',
                  '這個網站來自封存檔，你允許之後才會錄製。',
                )}
              </span>
            </p>
            <div class="row">
              <button type="button" onClick={() => saving(() => askToAddSite(site))}>
                {t('Allow recording', '允許錄製')}
              </button>
              <button type="button" class="quiet" onClick={() => saving(() => forgetWaitingSite(site))}>
                {t('Remove', '移除')}
              </button>
            </div>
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
          isFinal
          onConfirm={() => withProgress(t('Deleting…', '刪除中…'), deleteAllData)}
          onClose={() => setAsking(false)}
        >
          <p>
            {t(
              'This deletes all runs and notes, the bin, the benches, and your role names, checks and prices. It cannot be undone. Sites that you added will still be recorded.',
              '所有跑程、筆記、垃圾桶、評測，以及你的角色名稱、檢查與價格都會被刪除，而且無法復原。新增的網站仍會繼續錄製。',
            )}
          </p>
          <p>
            {t(
              'If you have just exported, wait until the browser has finished saving the archive.',
              '如果剛剛才匯出，請等瀏覽器把封存檔存完。',
            )}
          </p>
        </Dialog>
      )}
    </>
  );
}
