import { expect, onTestFinished, test } from 'vitest';
import { announce, onStoreChange } from '../../../src/store/changes.ts';

test('a page tells its own changes from those of the recorder or another tab', async () => {
  const heard = [];
  onTestFinished(onStoreChange((change) => change.runId?.startsWith('told-') && heard.push(change)));
  announce('told-here');
  const elsewhere = new BroadcastChannel('crew-recorder');
  elsewhere.postMessage({ runId: 'told-there', sender: -1 });
  elsewhere.close();
  await expect
    .poll(() => heard)
    .toEqual([
      { runId: 'told-here', isOwn: true },
      { runId: 'told-there', isOwn: false },
    ]);
});
