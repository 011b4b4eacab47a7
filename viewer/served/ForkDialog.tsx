import { useState } from 'preact/hooks';
import { MAX_FORK_REPEATS } from '../../src/formats/viewer-api.ts';
import { Spending } from '../bench/fork/Spending.tsx';
import type { ForkDialogProps } from '../host/host.ts';
import { ErrorMessage } from '../shared/components.tsx';
import { Dialog } from '../shared/Dialog.tsx';
import { Field } from '../shared/Field.tsx';
import { t } from '../shared/language.ts';
import { go, href } from '../shared/router.ts';
import { withProgress } from '../shared/toasts.tsx';
import { useAsync } from '../shared/use-async.ts';
import { ask } from './connection.ts';
import { forkStatus, refreshForkStatus } from './fork-status.ts';

const HowToGiveCommand = () => (
  <>
    <p>
      {t(
        'A fork runs your program again, and a command is never taken from a file or a page. Start the viewer with the command that made this run:',
        '分支會再執行一次你的程式，而指令絕不會從檔案或網頁取得。請帶著產生這次跑程的指令啟動檢視器：',
      )}
    </p>
    <p>
      <code>crew-recorder open run.json -- npm test</code>
    </p>
  </>
);

export function ForkDialog({ run, fork, onClose }: ForkDialogProps) {
  const { loading } = useAsync(refreshForkStatus, []);
  const status = forkStatus.value;
  const [typed, setTyped] = useState('1');
  const repeats = Number(typed);
  const isValid = Number.isInteger(repeats) && repeats >= 1 && repeats <= MAX_FORK_REPEATS;
  const start = () =>
    withProgress(t('Starting…', '啟動中…'), async () => {
      await ask('startFork', { id: run.recording.id, fork, repeats });
      await refreshForkStatus();
      go(href('fork'));
    });
  return (
    <Dialog
      title={t('Fork this run', '分支這次跑程')}
      confirm={t('Fork and go live', '分支並實際呼叫')}
      ready={!loading && isValid && status?.refusal === null}
      onConfirm={start}
      onClose={onClose}
    >
      <ErrorMessage error={status?.refusal} />
      {status?.command === null && <HowToGiveCommand />}
      {status?.command && (
        <>
          <p>
            {t('It runs the command that you started the viewer with: ', '會執行你啟動檢視器時給的指令：')}
            <code>{status.command}</code>
          </p>
          <Spending run={run} fork={fork} repeats={isValid ? repeats : 1} />
          <Field
            type="number"
            min={1}
            max={MAX_FORK_REPEATS}
            label={t(`Repeats (1 to ${MAX_FORK_REPEATS})`, `重複次數（1 到 ${MAX_FORK_REPEATS}）`)}
            value={typed}
            onValue={setTyped}
          />
          <p class="muted">
            {t(
              'Each fork is saved as a new file beside this run. With repeats, the command first runs once more on the recorded replies, with no call to a model, to show how it ends unchanged.',
              '每個分支都會存成這次跑程旁的新檔案。重複多次時，會先用錄到的回覆多執行一次指令（不呼叫模型），看看沒有修改時的結果。',
            )}
          </p>
        </>
      )}
    </Dialog>
  );
}
