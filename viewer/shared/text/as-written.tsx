import { signal } from '@preact/signals';
import { t, withStorage } from '../language.ts';

const STORAGE_KEY = 'as-written';

/** Whether to show source instead of rendered text. It applies to every text, and is remembered between visits. */
export const showsSource = signal(withStorage((storage) => storage.getItem(STORAGE_KEY)) === 'true');

function toggle(): void {
  showsSource.value = !showsSource.value;
  withStorage((storage) => storage.setItem(STORAGE_KEY, String(showsSource.value)));
}

export const SourceToggle = () => (
  <button type="button" aria-pressed={showsSource.value} onClick={toggle}>
    {t('Show source', '顯示原文')}
  </button>
);
