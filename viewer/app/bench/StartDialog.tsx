import { useState } from 'preact/hooks';
import { count, plural } from '../../../src/core/text.ts';
import { hostOf, isHttpUrl } from '../../../src/core/urls.ts';
import { answeredTrials, type Bench, MAX_TRIALS, newBench, plannedCalls } from '../../../src/experiments/bench.ts';
import { type Answer, type Connection, type Judge, judgeAt } from '../../../src/experiments/judge.ts';
import type { AppJudge } from '../../../src/extension/protocol/messages.ts';
import { askToCallHost } from '../../../src/extension/protocol/sites.ts';
import { tellTab } from '../../../src/extension/protocol/tabs.ts';
import { putBench } from '../../../src/store/benches.ts';
import { store } from '../../../src/store/shared.ts';
import { useAsync } from '../../shared/hooks.ts';
import { t } from '../../shared/language.ts';
import { Problem } from '../../shared/parts.tsx';
import { go, href } from '../../shared/router.ts';
import { findAppTabs, tabOption } from '../app-tabs.ts';
import { Dialog } from '../Dialog.tsx';
import { Choice, Field } from '../Field.tsx';
import { saving } from '../run-actions.ts';
import { startBench } from './running.ts';

const DEFAULT_REPEATS = 6;
const DIRECT = 'direct';

function DirectFields({ connection, onChange }: { connection: Connection; onChange(connection: Connection): void }) {
  const bind = (field: keyof Connection) => ({
    value: connection[field],
    onValue: (value: string) => onChange({ ...connection, [field]: value.trim() }),
  });
  return (
    <>
      <Field label={t('Base address', 'Base 網址')} placeholder="https://api.groq.com/openai/v1" {...bind('baseUrl')} />
      <div class="fields">
        <Field label={t('Model', '模型')} {...bind('model')} />
        <Field type="password" label={t('Key (never stored)', '金鑰（不會儲存）')} {...bind('key')} />
      </div>
      <p class="muted">
        {t('For a server that refuses calls from web pages: ', '如果伺服器拒絕來自網頁的呼叫：')}
        <button
          type="button"
          class="quiet"
          disabled={!isHttpUrl(connection.baseUrl)}
          onClick={() => askToCallHost(connection.baseUrl)}
        >
          {t('Allow this host', '允許這個主機')}
        </button>
      </p>
    </>
  );
}

function Cost({ calls, left }: { calls: number; left: number | null | undefined }) {
  if (calls > MAX_TRIALS)
    return (
      <p class="note error">{t(`The limit is ${count(MAX_TRIALS)} calls.`, `上限是 ${count(MAX_TRIALS)} 次呼叫。`)}</p>
    );
  const isShort = left != null && calls > left;
  return (
    <p class={isShort ? 'note warning' : 'note'} role="status">
      <strong>{t(`This makes ${plural(calls, 'call')}. `, `這會發出 ${count(calls)} 次呼叫。`)}</strong>
      {left == null
        ? t('This endpoint does not say what is left of its allowance.', '這個端點沒有提供剩餘額度。')
        : t(`${left} are left of today's allowance.`, `今天的額度還剩 ${left} 次。`)}
      {isShort &&
        t(' The bench will stop when they are spent, and can be resumed.', '額度用完時評測會停下，之後可以繼續。')}
    </p>
  );
}

/** Asks where the calls go and says what they cost. With a whole bench as `subject`, it resumes that one. */
export function StartDialog({
  subject,
  onClose,
}: {
  subject: Bench | Pick<Bench, 'prompts' | 'cases'>;
  onClose(): void;
}) {
  const earlier = 'id' in subject ? subject : null;
  const { value: tabs = [] } = useAsync(async () => (await findAppTabs()).filter(({ mode }) => mode !== 'replay'), []);
  const [picked, pick] = useState('');
  const [direct, setDirect] = useState<Connection>({
    baseUrl: earlier?.baseUrl ?? '',
    model: earlier?.model ?? '',
    key: '',
  });
  const [typedRepeats, setRepeats] = useState(String(earlier?.repeats ?? DEFAULT_REPEATS));
  const way = picked || String(tabs[0]?.tabId ?? DIRECT);
  const viaTab = useAsync(
    async () => (way === DIRECT ? null : tellTab<AppJudge>(Number(way), { type: 'describe-judge' })),
    [way],
  );
  const { baseUrl = '', model = '' } = (way === DIRECT ? direct : !viaTab.loading && viaTab.value) || {};
  const repeats = Math.max(earlier?.repeats ?? 1, Math.trunc(Number(typedRepeats)) || 1);
  const calls = plannedCalls({ ...subject, repeats }) - (earlier ? answeredTrials(earlier).length : 0);
  const isOtherModel = earlier !== null && model !== '' && model !== earlier.model;

  const begin = () =>
    saving(async () => {
      const judge: Judge =
        way === DIRECT
          ? judgeAt(direct)
          : (question) => tellTab<Answer>(Number(way), { type: 'ask-judge', question, model });
      const bench = earlier ?? newBench({ ...subject, repeats, baseUrl, model });
      if (!earlier) await putBench(store, bench);
      go(href('bench', bench.id));
      void startBench({ ...bench, repeats }, judge);
    });

  const isReady = isHttpUrl(baseUrl) && model !== '' && !isOtherModel && calls > 0 && calls <= MAX_TRIALS;
  return (
    <Dialog
      title={t('Run the bench', '執行評測')}
      confirm={t('Begin', '開始')}
      ready={isReady}
      onConfirm={begin}
      onClose={onClose}
    >
      <Choice
        label={t('Calls go', '呼叫送往')}
        value={way}
        onValue={pick}
        options={[...tabs.map(tabOption), [DIRECT, t('To an endpoint that I name', '我指定的端點')]]}
      />
      {way === DIRECT ? (
        <DirectFields connection={direct} onChange={setDirect} />
      ) : (
        <p class="muted">
          {t(
            `With the app's own settings: ${model} at ${hostOf(baseUrl)}`,
            `使用應用程式自己的設定：${hostOf(baseUrl)} 的 ${model}`,
          )}
        </p>
      )}
      <Problem error={viaTab.error} />
      <Field
        type="number"
        label={t('Repeats', '重複次數')}
        min={earlier?.repeats ?? 1}
        value={typedRepeats}
        onValue={setRepeats}
      />
      {isOtherModel && (
        <p class="note error">
          {t(
            `This bench is of ${earlier.model}. Another model's replies cannot join it.`,
            `這個評測用的是 ${earlier.model}，不能混入其他模型的回覆。`,
          )}
        </p>
      )}
      <Cost calls={calls} left={way === DIRECT ? null : viaTab.value?.left} />
    </Dialog>
  );
}
