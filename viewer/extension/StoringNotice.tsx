// On a busy machine a tab can be seconds ahead of the store, and a run read then lacks its last calls.
import { useEffect, useState } from 'preact/hooks';
import { unstoredEvents, untilStored } from '../../src/extension/protocol/tabs.ts';
import { explain } from '../../src/util/text.ts';
import { t, tr } from '../shared/language.ts';
import { showToast } from '../shared/toasts.tsx';

const POLL_MS = 700;

/** Where storing fails it warns and goes on, since exporting is how a user makes room. */
export const untilStoredOrWarn = (): Promise<void> =>
  untilStored().catch((error) => showToast({ text: tr(explain(error)), isError: true }));

function useIsStoring(): boolean {
  const [isStoring, setStoring] = useState(false);
  const [isHidden, setHidden] = useState(document.hidden);
  useEffect(() => {
    const listening = new AbortController();
    document.addEventListener('visibilitychange', () => setHidden(document.hidden), listening);
    return () => listening.abort();
  }, []);
  useEffect(() => {
    let isWatching = !isHidden;
    async function watch(wasHeld: boolean) {
      if (!isWatching) return;
      const isHeld = (await unstoredEvents()) > 0;
      // Every call is briefly unstored, so after the first check the notice needs two positive checks in a row.
      setStoring(isHeld && wasHeld);
      setTimeout(watch, POLL_MS, isHeld);
    }
    void watch(true);
    return () => {
      isWatching = false;
    };
  }, [isHidden]);
  return isStoring;
}

const Notice = () =>
  useIsStoring() ? (
    <p class="note warning" role="status">
      {t(
        'Some calls are still being saved, so this page may not show the latest ones. Downloading and publishing wait until they are saved.',
        '還有呼叫正在存入，這一頁可能缺少最新的內容。下載與發布會等它們存完。',
      )}
    </p>
  ) : null;

export const StoringNotice = ({ section }: { section: string }) => (section === 'run' ? <Notice /> : null);
