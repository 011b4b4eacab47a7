import { useState } from 'preact/hooks';
import browser from 'webextension-polyfill';
import type { Run } from '../../src/analysis/run.ts';
import { titleOf } from '../../src/analysis/titles.ts';
import { saveReplay } from '../../src/extension/protocol/replays.ts';
import { tellTab } from '../../src/extension/protocol/tabs.ts';
import { APP_URL } from '../../src/profiles/line-chat-maker/app.ts';
import { startOfReplay } from '../../src/profiles/line-chat-maker/replay.ts';
import { withAppFields } from '../../src/profiles/line-chat-maker/run.ts';
import { type AppTab, findAppTabs, tabOption } from '../app/app-tabs.ts';
import { Dialog, type RunDialogProps } from '../app/Dialog.tsx';
import { Choice } from '../app/Field.tsx';
import { attempt } from '../app/toasts.tsx';
import { useAsync } from '../shared/hooks.ts';
import { t } from '../shared/language.ts';
import { go, href } from '../shared/router.ts';

async function startReplay({ recording }: Run, tab: AppTab | undefined, atOnce: boolean): Promise<void> {
  // A new tab goes to the app only once its replay is set.
  const tabId = tab?.tabId ?? (await browser.tabs.create({ url: 'about:blank', active: false })).id ?? -1;
  await saveReplay(tabId, {
    runId: recording.id,
    title: titleOf(recording),
    topic: recording.topic,
    origin: tab?.origin ?? new URL(APP_URL).origin,
    atOnce,
    givesEmbed: recording.embed === null,
    isPrepared: false,
    cursor: startOfReplay(),
    served: 0,
    differing: 0,
    differences: [],
    refusal: null,
  });
  if (tab) await tellTab(tabId, { type: 'refresh' });
  go(href('replay', tabId));
  await browser.tabs.update(tabId, { active: true, ...(!tab && { url: APP_URL }) });
}

export function ReplayDialog({ run, onClose }: RunDialogProps) {
  // A tab in the middle of a real run is not offered.
  const { value: tabs = [], loading } = useAsync(async () => (await findAppTabs()).filter(({ isBusy }) => !isBusy), []);
  const [picked, pick] = useState('');
  const [pace, setPace] = useState('at-once');
  const where = picked || String(tabs[0]?.tabId ?? 'new');
  const lacksPicture = withAppFields(run).pictures.batches.some(({ order, picture }) => order?.download && !picture);
  const begin = () =>
    attempt(t('Starting…', '啟動中…'), () =>
      startReplay(
        run,
        tabs.find(({ tabId }) => String(tabId) === where),
        pace === 'at-once',
      ),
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
          "The tab gets a new draft and this run's topic. Press the app's buttons as usual: its AI replies come from the recording, and nothing is spent.",
          '分頁會開一份新草稿並填入這次的主題。照常按應用程式的按鈕即可：AI 的回覆都來自錄製檔，不花任何額度。',
        )}
      </p>
      <Choice
        label={t('Where', '在哪裡')}
        value={where}
        onValue={pick}
        options={[...tabs.map(tabOption), ['new', t('A new tab of line-chat-maker', '新的 line-chat-maker 分頁')]]}
      />
      <Choice
        label={t('Pace', '速度')}
        value={pace}
        onValue={setPace}
        options={[
          ['at-once', t('At once', '立即回覆')],
          ['recorded', t('As recorded', '照錄製時的速度')],
        ]}
      />
      {lacksPicture && (
        <p class="note warning">
          {t(
            'This recording has lost its picture. Supply it under Pictures first, or that step will fail.',
            '這份錄製檔遺失了圖片。請先到「圖片」補上，否則補圖那一步會失敗。',
          )}
        </p>
      )}
    </Dialog>
  );
}
