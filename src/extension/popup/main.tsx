import { render } from 'preact';
import browser from 'webextension-polyfill';
import { fullTitleOf } from '../../analysis/overview/titles.ts';
import { BACKGROUND_HOOKS } from '../../apps/background-hooks.ts';
import { onStoreChange } from '../../store/changes.ts';
import { runOfTab } from '../../store/live.ts';
import { isPaused, setPaused } from '../../store/pauses.ts';
import { breakRun } from '../../store/run-breaks.ts';
import { getRunRow } from '../../store/runs.ts';
import { readSetting } from '../../store/settings.ts';
import { plural } from '../../util/text.ts';
import { endReplay, replayOfTab } from '../protocol/replays.ts';
import { askToAddSite, removeSite } from '../protocol/sites.ts';
import { outOfSightOfTab, refreshTabs, statusOfTab } from '../protocol/tabs.ts';
import { store } from '../store.ts';
import { language, t } from './language.ts';
import { OutOfSight } from './OutOfSight.tsx';

async function readState() {
  const [tab] = await browser.tabs.query({ active: true, currentWindow: true });
  const tabId = tab?.id ?? -1;
  const status = await statusOfTab(tabId);
  const address = status?.origin ?? tab?.url ?? '';
  const origin = /^https?:/.test(address) ? new URL(address).origin : null;
  const replay = status?.mode === 'replay' || status?.mode === 'live' ? await replayOfTab(tabId) : undefined;
  const run = replay
    ? await getRunRow(store, replay.savedAs ?? replay.runId)
    : await runOfTab(store, tabId, origin, status?.draftId);
  const sites = await readSetting(store, 'sites');
  const added = origin !== null && sites.includes(origin);
  const isApp = status?.isApp ?? BACKGROUND_HOOKS.some(({ address }) => tab?.url?.startsWith(address));
  // A page that was open before the extension, or before its site was added, has no recorder in it.
  const needsReload = (isApp || added) && !status;
  const sight = added && status && !isApp ? await outOfSightOfTab(tabId) : null;
  return { sites, sight, tabId, status, origin, run, added, isApp, needsReload, paused: await isPaused(store) };
}

type State = Awaited<ReturnType<typeof readState>>;

function describe({ status, added, paused, isApp, needsReload }: State): string {
  if (status?.mode === 'live')
    return t(
      'Replaying in this tab. Calls that differ from the recording go LIVE to the provider.',
      '這個分頁正在重播，不同的請求會實際呼叫。',
    );
  if (status?.mode === 'replay') return t('Replaying a recording in this tab.', '這個分頁正在重播錄製檔。');
  if (paused) return t('Paused. Nothing is recorded in any tab.', '已暫停，所有分頁都不會錄製。');
  if (needsReload) return t('Reload this page to start recording it.', '重新載入這個頁面後開始錄製。');
  return isApp || added
    ? t('Recording this tab.', '正在錄製這個分頁。')
    : t('This site is not recorded.', '不會錄製這個網站。');
}

async function openViewer(route: string): Promise<void> {
  await browser.tabs.create({ url: browser.runtime.getURL(`viewer/index.html${route}`) });
  window.close();
}

async function pause(paused: boolean): Promise<void> {
  await setPaused(store, paused);
  await refreshTabs();
}

async function startNewRun(tabId: number, origin: string): Promise<void> {
  await breakRun(store, tabId, origin);
  // The badge still counts the last run's calls.
  await refreshTabs();
}

function Popup({ state }: { state: State }) {
  const { status, origin, run, added, paused, tabId, isApp, needsReload } = state;
  const recordsPlainCalls = origin !== null && added && !isApp && !needsReload;
  return (
    <main>
      <h1>Crew Recorder</h1>
      <p role="status" class={!paused && status && (status.isApp || added) ? 'state on' : 'state'}>
        {describe(state)}
      </p>
      {run && (
        <p>
          <strong>{fullTitleOf(run)}</strong>
          <br />
          <span class="muted">{t(plural(run.calls, 'call'), `${run.calls} 次呼叫`)}</span>
        </p>
      )}
      {recordsPlainCalls && !run && !paused && (
        <p role="status" class="muted">
          {t('The next call starts a new run.', '下一次呼叫會開始新的跑程。')}
        </p>
      )}
      <button type="button" class="primary" onClick={() => openViewer(run ? `#/run/${run.id}` : '')}>
        {t('Open the viewer', '開啟檢視器')}
      </button>
      {recordsPlainCalls && (
        <button type="button" onClick={() => startNewRun(tabId, origin)}>
          {t('Start a new run', '開始新的跑程')}
        </button>
      )}
      <button type="button" onClick={() => pause(!paused)}>
        {paused ? t('Resume recording', '繼續錄製') : t('Pause recording', '暫停錄製')}
      </button>
      {(status?.mode === 'replay' || status?.mode === 'live') && (
        <button type="button" onClick={() => endReplay(tabId).then(() => window.close())}>
          {t('End replay', '結束重播')}
        </button>
      )}
      {needsReload && (
        <button type="button" onClick={() => browser.tabs.reload(tabId).then(() => window.close())}>
          {t('Reload the page', '重新載入頁面')}
        </button>
      )}
      {origin && !isApp && (
        <>
          <button type="button" onClick={() => (added ? removeSite(origin) : askToAddSite(origin))}>
            {added ? t('Stop recording this site', '停止錄製這個網站') : t('Record this site too', '也錄製這個網站')}
          </button>
          <p class="muted">{origin}</p>
          {!added && !status && (
            <p class="muted">{t('Once you allow it, reload the page.', '允許之後，請重新載入頁面。')}</p>
          )}
        </>
      )}
      {origin && state.sight && <OutOfSight sight={state.sight} sites={state.sites} origin={origin} />}
    </main>
  );
}

const show = async () => render(<Popup state={await readState()} />, document.body);

document.documentElement.lang = language === 'zh' ? 'zh-Hant-TW' : 'en';
onStoreChange(show);
void show();
