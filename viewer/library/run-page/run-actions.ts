import { version } from '../../../package.json';
import { store } from '../../../src/extension/store.ts';
import { flatFile, runFile } from '../../../src/formats/compact-file.ts';
import { harFile } from '../../../src/formats/har/write.ts';
import { GENERAL_APP } from '../../../src/model/app.ts';
import type { Recording } from '../../../src/model/recording.ts';
import { fileNameOf } from '../../../src/model/recording-names.ts';
import { changeRun } from '../../../src/store/runs.ts';
import { readSetting, writeSetting } from '../../../src/store/settings.ts';
import { requirePicture } from '../../../src/util/decode-file.ts';
import { UserError } from '../../../src/util/text.ts';
import { untilExportable } from '../../extension/StoringNotice.tsx';
import { loadRun } from '../../host/use-source.ts';
import { bytesOfFile, download } from '../../shared/files.ts';
import { t } from '../../shared/language.ts';
import { attempt } from '../../shared/toasts.tsx';

export const saving = (work: () => Promise<unknown>): Promise<void> => attempt(t('Saving…', '儲存中…'), work);

/** Reads the store afresh, since the view can be a moment behind a live run. */
export const downloadRecording = (id: string): Promise<void> =>
  saving(async () => {
    await untilExportable();
    const { recording, app } = await loadRun(id);
    // An app's own site reads only the flat format.
    const { extension, content } = app === GENERAL_APP ? runFile(recording) : flatFile(recording);
    download(fileNameOf(recording, extension), content);
  });

export const downloadHar = (id: string): Promise<void> =>
  saving(async () => {
    await untilExportable();
    const { recording } = await loadRun(id);
    download(fileNameOf(recording, 'har'), harFile(recording, version));
  });

export const supplyPicture = (id: string, file: File): Promise<void> =>
  saving(async () => {
    const picture = requirePicture(await bytesOfFile(file));
    await createImageBitmap(file).catch(() => {
      throw new UserError('The picture is damaged and cannot be decoded.', '圖片已損壞，無法解碼。');
    });
    await changeRun(store, id, { picture });
  });

/** The site's later runs start with the name too. */
export const nameRole = ({ id, page, roleNames }: Recording, role: string, name: string): Promise<void> =>
  saving(async () => {
    await changeRun(store, id, { roleNames: { ...roleNames, [role]: name } });
    if (!page || !URL.canParse(page)) return;
    const [{ origin }, known] = [new URL(page), await readSetting(store, 'roleNames')];
    await writeSetting(store, 'roleNames', { ...known, [origin]: { ...known[origin], [role]: name } });
  });
