import { APPS } from '../../../src/apps/index.ts';
import { archiveFiles } from '../../../src/archive/export.ts';
import { store } from '../../../src/extension/store.ts';
import { UserError } from '../../../src/util/text.ts';
import { untilExportable } from '../../host/host.ts';
import { withArchiveProgress } from '../../library/archive-progress.ts';
import { download } from '../../shared/files.ts';
import { t } from '../../shared/language.ts';
import { type ReportProgress, showToast } from '../../shared/toasts.tsx';
import { STAGING_FILE } from './staged-archive.ts';

/** Refuses `work` while any viewer is exporting: a second export, or a deletion, would spoil that archive. */
export const unlessExporting = (work: () => Promise<void>): Promise<void> =>
  navigator.locks.request(STAGING_FILE, { ifAvailable: true }, async (lock) => {
    if (lock) return work();
    throw new UserError(
      'An export is under way. Try again once its archive is saved.',
      '正在匯出。請等封存檔儲存完畢後再試。',
    );
  }) as Promise<void>;

/** The zip is staged on disk, in the browser's private file system, so memory holds one run at a time. */
export const exportArchive = (report: ReportProgress): Promise<void> =>
  unlessExporting(async () => {
    await untilExportable();
    const { zipArchive } = await import('../../library/zip.ts');
    const staged = await (await navigator.storage.getDirectory()).getFileHandle(STAGING_FILE, { create: true });
    const stream = await staged.createWritable();
    await withArchiveProgress(report, (observer) => zipArchive(stream, archiveFiles(store, observer, APPS)));
    const name = `crew-recorder-${new Date().toISOString().slice(0, 10)}.zip`;
    download(name, await staged.getFile());
    showToast({ text: t(`Exported. The browser is saving ${name}.`, `已匯出，瀏覽器正在儲存 ${name}。`) });
  });
