import { useState } from 'preact/hooks';
import { asAppRun } from '../../../../src/apps/line-chat-maker/analysis/run.ts';
import { APP_URL } from '../../../../src/apps/line-chat-maker/constants.ts';
import { replayCaveats } from '../../../../src/apps/line-chat-maker/replay/caveats.ts';
import { store } from '../../../../src/extension/store.ts';
import type { Fork } from '../../../../src/replay/fork.ts';
import { isPaused } from '../../../../src/store/pauses.ts';
import { Spending } from '../../../bench/fork/Spending.tsx';
import { findAppTabs, tabOption } from '../../../extension/app-tabs.ts';
import { CannotSave } from '../../../extension/replay/CannotSave.tsx';
import { PaceChoice } from '../../../extension/replay/PaceChoice.tsx';
import { planOfFork, startReplay } from '../../../extension/replay/start.ts';
import { useSource } from '../../../host/use-source.ts';
import { Dialog, type RunDialogProps } from '../../../shared/Dialog.tsx';
import { SelectField } from '../../../shared/Field.tsx';
import { t, tr } from '../../../shared/language.ts';
import { withProgress } from '../../../shared/toasts.tsx';
import { useAsync } from '../../../shared/use-async.ts';

export function ReplayDialog({ run, fork, onClose }: RunDialogProps & { fork?: Fork }) {
  const { recording } = run;
  const { value: paused } = useSource(() => isPaused(store), []);
  const cannotSave = fork && paused;
  // A tab in the middle of a real run is not offered.
  const { value: tabs = [], loading } = useAsync(async () => (await findAppTabs()).filter(({ isBusy }) => !isBusy), []);
  const [picked, pick] = useState('');
  const [atOnce, setAtOnce] = useState(true);
  // A run of the practice page must not be forked in the real app by mistake.
  const likeliest = tabs.find(({ origin }) => recording.page?.startsWith(`${origin}/`)) ?? tabs[0];
  const where = picked || String(likeliest?.tabId ?? 'new');
  const begin = () =>
    withProgress(t('Starting…', '啟動中…'), () =>
      startReplay(recording, tabs.find(({ tabId }) => String(tabId) === where) ?? APP_URL, {
        atOnce,
        goesLive: fork !== undefined,
        fork: planOfFork(run, fork),
        app: { givesEmbed: !fork && recording.pageHtml === null },
      }),
    );
  return (
    <Dialog
      title={
        fork ? t('Fork this run in the app', '在應用程式裡分支') : t('Replay this run in the app', '在應用程式裡重播')
      }
      confirm={fork ? t('Fork and go live', '分支並實際呼叫') : t('Replay', '重播')}
      ready={!loading && !cannotSave}
      onConfirm={begin}
      onClose={onClose}
    >
      <p>
        {t(
          'The app opens a new draft with the chat that this run started from. A bar on the page fills in the text and tells you which button to press next.',
          '分頁會開一份新草稿，內容是這次跑程開始時的對話。提示列會填入文字，並告訴你接著按哪個按鈕。',
        )}
        {fork
          ? t(
              ' Calls before this one keep their recorded replies, even if the app’s prompts have changed since.',
              '這個呼叫之前的回覆都沿用錄製檔，即使應用程式的提示已經改過。',
            )
          : t(
              ' The AI replies come from the recording, so the replay costs nothing.',
              'AI 的回覆都來自錄製檔，不花任何額度。',
            )}
      </p>
      {fork && <Spending run={run} fork={fork} />}
      {cannotSave && <CannotSave />}
      <SelectField
        label={t('Where', '在哪裡')}
        value={where}
        onValue={pick}
        options={[...tabs.map(tabOption), ['new', t('A new tab of line-chat-maker', '新的 line-chat-maker 分頁')]]}
      />
      <PaceChoice atOnce={atOnce} onChange={setAtOnce} />
      {replayCaveats(asAppRun(run), fork !== undefined).map((caveat) => (
        <p key={caveat.en} class="note warning">
          {tr(caveat)}
        </p>
      ))}
    </Dialog>
  );
}
