import { version } from '../../../package.json';
import { flatFile, runFile } from '../../../src/formats/compact-file.ts';
import { harFile } from '../../../src/formats/har/write.ts';
import { GENERAL_APP } from '../../../src/model/general-app.ts';
import { fileNameOf } from '../../../src/model/recording-names.ts';
import { requirePicture } from '../../../src/util/decode-file.ts';
import { UserError } from '../../../src/util/text.ts';
import { source, untilExportable } from '../../host/host.ts';
import { loadRun } from '../../host/load-run.ts';
import { bytesOfFile, download } from '../../shared/files.ts';
import { saving } from '../../shared/toasts.tsx';

/** Loads the run again, because the view can lag behind a run that is being recorded. */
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
    await source.save(id, { picture });
  });
