import { useState } from 'preact/hooks';
import { asAppRun } from '../../../../src/apps/line-chat-maker/analysis/run.ts';
import { APP_URL } from '../../../../src/apps/line-chat-maker/constants.ts';
import { replayCaveats } from '../../../../src/apps/line-chat-maker/replay/caveats.ts';
import { findAppTabs, tabOption } from '../../../extension/app-tabs.ts';
import { PaceChoice } from '../../../extension/replay/PaceChoice.tsx';
import { startReplay } from '../../../extension/replay/start.ts';
import { Dialog, type RunDialogProps } from '../../../shared/Dialog.tsx';
import { SelectField } from '../../../shared/Field.tsx';
import { t, tr } from '../../../shared/language.ts';
import { withProgress } from '../../../shared/toasts.tsx';
import { useAsync } from '../../../shared/use-async.ts';

export function ReplayDialog({ run, onClose }: RunDialogProps) {
  // A tab in the middle of a real run is not offered.
  const { value: tabs = [], loading } = useAsync(async () => (await findAppTabs()).filter(({ isBusy }) => !isBusy), []);
  const [picked, pick] = useState('');
  const [atOnce, setAtOnce] = useState(true);
  const where = picked || String(tabs[0]?.tabId ?? 'new');
  const { recording } = run;
  const begin = () =>
    withProgress(t('Starting…', '啟動中…'), () =>
      startReplay(recording, tabs.find(({ tabId }) => String(tabId) === where) ?? APP_URL, {
        atOnce,
        goesLive: false,
        app: { givesEmbed: recording.pageHtml === null },
      }),
    );
  return (
    <Dialog
      title={t('Replay this run in the app', '在應用程式裡重播')}
      confirm={t('Replay', '重播')}
      ready={!loading}
      onConfirm={begin}
      onClose={onClose}
    >
      <p>
        {t(
          'The app opens a new draft with the chat that this run started from. A bar on the page fills in the text and tells you which button to press next. The AI replies come from the recording, so the replay costs nothing.',
          '分頁會開一份新草稿，內容是這次跑程開始時的對話。提示列會填入文字，並告訴你接著按哪個按鈕。AI 的回覆都來自錄製檔，不花任何額度。',
        )}
      </p>
      <SelectField
        label={t('Where', '在哪裡')}
        value={where}
        onValue={pick}
        options={[...tabs.map(tabOption), ['new', t('A new tab of line-chat-maker', '新的 line-chat-maker 分頁')]]}
      />
      <PaceChoice atOnce={atOnce} onChange={setAtOnce} />
      {replayCaveats(asAppRun(run)).map((caveat) => (
        <p key={caveat.en} class="note warning">
          {tr(caveat)}
        </p>
      ))}
    </Dialog>
  );
}
