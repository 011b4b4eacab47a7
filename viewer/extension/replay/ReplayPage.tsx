import { useEffect, useState } from 'preact/hooks';
import browser from 'webextension-polyfill';
import { endReplay, type Replay, replayOfTab } from '../../../src/extension/protocol/replays.ts';
import { Figures } from '../../shared/components.tsx';
import { changeText } from '../../shared/fork-words.ts';
import { t, tr } from '../../shared/language.ts';
import { go, href } from '../../shared/router.ts';
import { ChangeList } from './ChangeList.tsx';
import { ForkRepeats } from './ForkRepeats.tsx';

/** The replay in a tab. Its last state stays on screen after it ends. */
function useReplay(tabId: number): { replay?: Replay | undefined; isOn?: boolean } {
  const [state, setState] = useState({});
  useEffect(() => {
    const read = () =>
      void replayOfTab(tabId).then((replay) =>
        setState((before) => (replay ? { replay, isOn: true } : { ...before, isOn: false })),
      );
    read();
    browser.storage.onChanged.addListener(read);
    return () => browser.storage.onChanged.removeListener(read);
  }, [tabId]);
  return state;
}

export function ReplayPage({ item }: { item: string | undefined }) {
  const tabId = Number(item);
  const { replay, isOn } = useReplay(tabId);
  // A fork that was made once ends in its comparison. One that was repeated stays, to show its rates.
  useEffect(() => {
    if (isOn === false && replay?.state.hasForked && replay.savedAs && replay.earlierForks.length === 0)
      go(href('compare', replay.runId, replay.savedAs), true);
  }, [isOn]);
  const ended = isOn === false && <p class="note">{t('The replay has ended.', '重播已結束。')}</p>;
  if (!replay)
    return (
      <>
        <h1>{t('Replay', '重播')}</h1>
        {ended}
      </>
    );
  const { runId, title, state, refusal, goesLive, savedAs, fork, earlierForks } = replay;
  const { replayed: served, live: sentLive, differing } = state.counts;
  const live: [string, number] = [t('Live calls', '實際呼叫'), sentLive];
  return (
    <>
      <h1>
        {fork ? t('Fork of ', '分支：') : t('Replay of ', '重播：')}
        <a href={href('run', runId)}>{title}</a>
      </h1>
      {fork && (
        <p>
          {t(`From call ${fork.change.call}. `, `從呼叫 ${fork.change.call} 開始。`)}
          {changeText(fork.parent.fork?.changed ?? [])}
        </p>
      )}
      {ended || (
        <div class="row">
          <button type="button" class="primary" onClick={() => browser.tabs.update(tabId, { active: true })}>
            {replay.app ? t("Go to the app's tab", '前往應用程式分頁') : t("Go to the site's tab", '前往網站分頁')}
          </button>
          <button type="button" onClick={() => endReplay(tabId)}>
            {fork ? t('End fork', '結束分支') : t('End replay', '結束重播')}
          </button>
        </div>
      )}
      {goesLive && isOn && (
        <p class="note warning">
          {t(
            'LIVE: a request that differs from the recording is sent to the provider, and can cost money.',
            '實際呼叫中：不同的請求會送到供應商，可能產生費用。',
          )}
        </p>
      )}
      {savedAs && (
        <div class="row">
          <a class="button" href={href('run', savedAs)}>
            {t('Open the new run', '開啟新的跑程')}
          </a>
          <a class="button" href={href('compare', runId, savedAs)}>
            {t('Compare the two', '比較兩者')}
          </a>
        </div>
      )}
      <Figures
        figures={[
          [t('Replies given', '已給出的回覆'), served],
          ...(goesLive ? [live] : []),
          [t('Requests that differ', '不同的請求'), differing],
        ]}
      />
      {isOn && served + sentLive === 0 && !refusal && (
        <p class="muted">
          {t(
            'No call has been made yet. Start the pipeline in that tab, and any request that differs is listed here.',
            '還沒有任何呼叫。請在那個分頁啟動流程，與錄製檔不同的請求會列在這裡。',
          )}
        </p>
      )}
      {refusal && (
        <p class="note error">
          {t('A call was refused: ', '有呼叫被拒絕：')}
          {tr(refusal)}
        </p>
      )}
      {earlierForks.length > 0 && (
        <ForkRepeats
          parentId={runId}
          ids={!isOn && savedAs && state.hasForked ? [...earlierForks, savedAs] : earlierForks}
        />
      )}
      <ChangeList runId={runId} changes={state.changes} />
    </>
  );
}
