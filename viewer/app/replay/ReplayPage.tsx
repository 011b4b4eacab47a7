import { useEffect, useState } from 'preact/hooks';
import browser from 'webextension-polyfill';
import { unique } from '../../../src/core/json.ts';
import { endReplay, type Replay, replayOfTab } from '../../../src/extension/protocol/replays.ts';
import { callName } from '../../run/CallLine.tsx';
import { callHref } from '../../run/context.ts';
import { t, tr } from '../../shared/language.ts';
import { Card, Figures } from '../../shared/parts.tsx';
import { href } from '../../shared/router.ts';
import { Changed } from '../../shared/TextDiff.tsx';

/** What a replay showed stays on screen after it ends. */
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

export function ReplayPage({ tabId }: { tabId: number }) {
  const { replay, isOn } = useReplay(tabId);
  const ended = isOn === false && <p class="note">{t('The replay has ended.', '重播已結束。')}</p>;
  if (!replay)
    return (
      <>
        <h1>{t('Replay', '重播')}</h1>
        {ended}
      </>
    );
  const { runId, title, served, differing, differences, refusal } = replay;
  return (
    <>
      <h1>
        {t('Replay of ', '重播：')}
        <a href={href('run', runId)}>{title}</a>
      </h1>
      {ended || (
        <div class="row">
          <button type="button" class="primary" onClick={() => browser.tabs.update(tabId, { active: true })}>
            {t("Go to the app's tab", '前往應用程式分頁')}
          </button>
          <button type="button" onClick={() => endReplay(tabId)}>
            {t('End replay', '結束重播')}
          </button>
        </div>
      )}
      <Figures
        figures={[
          [t('Replies given', '已給出的回覆'), served],
          [t('Requests that differ', '不同的請求'), differing],
        ]}
      />
      {refusal && (
        <p class="note error">
          {t('A call was refused: ', '有呼叫被拒絕：')}
          {tr(refusal)}
        </p>
      )}
      {differences.length > 0 && (
        <p class="muted">
          <del>{t('Recorded', '錄製時')}</del> <ins>{t('Sent now', '這次送出')}</ins>{' '}
          {t('Each difference is shown once, at the first call that had it.', '每個差異只在第一次出現的呼叫顯示。')}
        </p>
      )}
      {unique(differences.map(({ call }) => call)).map((index) => (
        <Card key={index} title={<a href={callHref(runId, { index })}>{callName({ index })}</a>}>
          {differences
            .filter(({ call }) => call === index)
            .map(({ removed, added }, position) => (
              <div key={position} class="text diff">
                <Changed removed={removed} added={added} />
              </div>
            ))}
        </Card>
      ))}
    </>
  );
}
