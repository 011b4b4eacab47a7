import { exampleRecording } from '../../src/apps/line-chat-maker/practice/example.ts';
import { store } from '../../src/extension/store.ts';
import { restoreRuns } from '../../src/store/bin.ts';
import { getRunRow } from '../../src/store/runs.ts';
import { importRecording } from '../../src/store/save.ts';
import { t } from '../shared/language.ts';
import { go, href } from '../shared/router.ts';

const ID = 'scripted-example';

/**
 * Opens the example run. It is created once, and later calls open the same run, restoring it from the bin if needed.
 */
export async function openExample(): Promise<void> {
  await navigator.locks.request(ID, async () => {
    const row = await getRunRow(store, ID);
    if (!row) await importRecording(store, await exampleRecording(ID, t('Scripted example', '預先寫好的範例')));
    else if (row.deletedAt !== undefined) await restoreRuns(store, [ID]);
  });
  go(href('run', ID));
}
