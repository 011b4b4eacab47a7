import { DEFAULT_APP } from '../../src/apps/default-app.ts';
import { t } from '../shared/language.ts';
import { withProgress } from '../shared/toasts.tsx';

const openExample = () =>
  withProgress(t('Making the example…', '正在產生範例…'), async () => (await import('./example.ts')).openExample());

export function Welcome() {
  return (
    <section class="card stack welcome">
      <h1>{t('No runs yet', '還沒有跑程')}</h1>
      <div class="note row welcome-example">
        <p class="grow roomy">
          {t(
            'See what a run looks like first. In this example five roles make a chat, and some things go wrong. Its replies and times are scripted, and nothing is sent.',
            '先看看跑程長什麼樣子：五個角色合力做出一段對話，其中藏著問題。回覆與時間都是預先寫好的，不會送出任何資料。',
          )}
        </p>
        <button type="button" class="primary" onClick={openExample}>
          {t('Open a scripted example', '開啟預先寫好的範例')}
        </button>
      </div>
      <h2>{t('Record your own', '錄下自己的跑程')}</h2>
      <ol class="stack tight">
        <li>
          {t('Open ', '開啟 ')}
          <a href={DEFAULT_APP.url} target="_blank" rel="noreferrer">
            {DEFAULT_APP.id}
          </a>
          {t(
            '. Reload it if it was open before you installed the extension.',
            '。如果安裝擴充功能之前就開著，請重新載入。',
          )}
        </li>
        <li>{t('Generate a chat as you normally do.', '像平常一樣產生對話。')}</li>
        <li>{t('Come back here. The run appears as it happens.', '回到這裡，跑程會即時出現。')}</li>
      </ol>
      <h2>{t('Record any other pipeline, without changing its code', '錄製其他流程，不必改程式碼')}</h2>
      <p>
        {t(
          'On a web page, press the toolbar button, then “Record this site too”. For a script, install the command as the README says, then run:',
          '如果是網頁，按工具列按鈕，再選「也錄製這個網站」。如果是程式，先照 README 安裝指令，再執行：',
        )}
      </p>
      <code>crew-recorder record --out run.json -- node pipeline.js</code>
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
