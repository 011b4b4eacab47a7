import { FIRST_APP } from '../../src/profiles/first-app.ts';
import { t } from '../shared/language.ts';

export function Welcome() {
  return (
    <section class="card stack welcome">
      <h1>{t('No runs yet', '還沒有跑程')}</h1>
      <ol class="stack tight">
        <li>
          {t('Open ', '開啟 ')}
          <a href={FIRST_APP.url} target="_blank" rel="noreferrer">
            {FIRST_APP.id}
          </a>
          {t(
            '. Reload it if it was open before you installed the extension.',
            '。如果安裝擴充功能之前就開著，請重新載入。',
          )}
        </li>
        <li>{t('Generate a chat as you normally do.', '像平常一樣產生對話。')}</li>
        <li>{t('Come back here. The run appears as it happens.', '回到這裡，跑程會即時出現。')}</li>
      </ol>
      <p>
        {t(
          'Have a recording or a HAR already? Drop it on this page, or press Import.',
          '已經有錄製檔或 HAR？把它拖到這一頁，或按「匯入」。',
        )}
      </p>
      <p class="muted">
        {t('To try it offline with scripted replies, run ', '想離線用預先寫好的回覆試用，請執行 ')}
        <code>crew-recorder open --practice</code>
      </p>
    </section>
  );
}
