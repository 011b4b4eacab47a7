// Where a bench's calls go: through the app's tab, or to an address with a key that is never stored.
import { useEffect, useState } from 'preact/hooks';
import { apiOf, type BenchPlan } from '../../src/experiments/bench.ts';
import { whyNotAnAddress } from '../../src/providers/writing/address.ts';
import { say, type Text } from '../../src/util/text.ts';
import { hostOf, isHttpUrl } from '../../src/util/urls.ts';
import { host } from '../host/host.ts';
import { Field, SelectField } from '../shared/Field.tsx';
import { t } from '../shared/language.ts';
import { useAsync } from '../shared/use-async.ts';
import { isOllama, OllamaHint } from './OllamaHint.tsx';

const DIRECT = 'direct';

const originOf = (url: string) => (isHttpUrl(url) ? new URL(url).origin : '');

/** Looks for app tabs again whenever this window regains the focus, since the user may have just opened the app. */
function useRelayTabs(plan: BenchPlan) {
  const [round, setRound] = useState(0);
  useEffect(() => {
    const again = () => setRound((before) => before + 1);
    addEventListener('focus', again);
    return () => removeEventListener('focus', again);
  }, []);
  const { baseUrl, model } = plan;
  return useAsync(
    async () => (apiOf(plan) === 'openai-chat' ? ((await host.appTabs?.find({ baseUrl, model })) ?? []) : []),
    [round],
  );
}

export function useDestination(plan: BenchPlan) {
  const { value: found, error } = useRelayTabs(plan);
  const tabs = found ?? [];
  const [picked, pick] = useState('');
  const [typedUrl, setUrl] = useState(plan.baseUrl);
  const [key, setKey] = useState('');
  const [confirmed, confirm] = useState('');
  const fitting = tabs.find(
    ({ connection }) => !plan.baseUrl || originOf(connection.baseUrl) === originOf(plan.baseUrl),
  );
  const tab = picked ? tabs.find(({ id }) => id === picked) : fitting;
  const baseUrl = tab?.connection.baseUrl ?? typedUrl.trim();
  const origin = originOf(baseUrl);
  // An address from a recording or a bench file may come from someone else, so the user must confirm it before a key is
  // sent there.
  const needsYes = !tab && key.trim() !== '' && origin !== '' && origin === originOf(plan.baseUrl);
  const app = tab ? undefined : host.appTabs?.onlyHosts.get(hostOf(baseUrl));

  function problem(): Text | null {
    if (!found && !error) return say('Looking for the app’s tab…', '正在尋找應用程式的分頁…');
    if (!baseUrl) return say('Enter the base address.', '請填寫 Base 網址。');
    if (app)
      return say(
        `This host accepts calls only from the app. Open ${app} in a tab.`,
        `這個主機只回應應用程式。請在分頁開啟 ${app}。`,
      );
    if (needsYes && confirmed !== origin) return say('Confirm where the key goes.', '請確認金鑰要送往哪裡。');
    return whyNotAnAddress(baseUrl);
  }

  const direct = (
    <>
      <Field
        label={t('Base address', 'Base 網址')}
        placeholder="https://api.groq.com/openai/v1"
        value={typedUrl}
        onValue={setUrl}
      />
      <Field type="password" label={t('Key (never stored)', '金鑰（不會儲存）')} value={key} onValue={setKey} />
      {needsYes && (
        <label class="check">
          <input
            type="checkbox"
            checked={confirmed === origin}
            onChange={({ currentTarget }) => confirm(currentTarget.checked ? origin : '')}
          />
          {t(`Send my key to ${origin}`, `把我的金鑰送往 ${origin}`)}
        </label>
      )}
      {isOllama({ ...plan, baseUrl }) && <OllamaHint />}
      {host.allowHost && (
        <p class="muted">
          {t('For a server that refuses calls from web pages: ', '如果伺服器拒絕來自網頁的呼叫：')}
          <button type="button" class="quiet" disabled={!origin} onClick={() => host.allowHost?.(baseUrl)}>
            {t('Allow this host', '允許這個主機')}
          </button>
        </p>
      )}
    </>
  );
  const fields = (
    <>
      {tabs.length > 0 && (
        <SelectField
          label={t('Send the calls', '呼叫送往')}
          value={tab ? tab.id : DIRECT}
          onValue={pick}
          options={[
            ...tabs.map(({ id, label }): [string, string] => [id, label]),
            [DIRECT, t('To an address that I enter', '我指定的網址')],
          ]}
        />
      )}
      {tab ? (
        <p class="muted">
          {t(
            `The calls use the app's own address and key. The app is set to ${tab.connection.model} at ${hostOf(baseUrl)}.`,
            `使用應用程式自己的網址和金鑰。它目前設定為 ${hostOf(baseUrl)} 的 ${tab.connection.model}。`,
          )}
        </p>
      ) : (
        direct
      )}
    </>
  );
  const connect = () => tab?.send ?? host.senderTo({ baseUrl, key });
  return { fields, tab, baseUrl, connect, problem: problem() };
}
