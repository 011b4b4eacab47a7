import { t } from '../../shared/language.ts';

export const CannotSave = () => (
  <p class="note error" role="alert">
    {t(
      'Recording is paused, so the new run could not be saved. Resume it first.',
      '錄製已暫停，新的跑程無法儲存。請先繼續錄製。',
    )}
  </p>
);
