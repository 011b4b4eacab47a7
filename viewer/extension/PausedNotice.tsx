import { store } from '../../src/extension/store.ts';
import { isPaused, setPaused } from '../../src/store/pauses.ts';
import { useSource } from '../host/use-source.ts';
import { t } from '../shared/language.ts';
import { saving } from '../shared/toasts.tsx';

async function resume(): Promise<void> {
  await setPaused(store, false);
  await (await import('../../src/extension/protocol/tabs.ts')).refreshTabs();
}

export function PausedNotice() {
  if (!useSource(() => isPaused(store), []).value) return null;
  return (
    <div class="note warning row paused" role="status">
      <p>
        <strong>{t('Recording is paused.', '錄製已暫停。')}</strong>{' '}
        {t('New calls are not saved in any tab.', '所有分頁的新呼叫都不會儲存。')}
      </p>
      <button type="button" onClick={() => saving(resume)}>
        {t('Resume recording', '繼續錄製')}
      </button>
    </div>
  );
}
