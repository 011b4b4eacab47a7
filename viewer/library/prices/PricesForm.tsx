import { modelCalls } from '../../../src/analysis/checks/budget.ts';
import { priceNameOf } from '../../../src/analysis/cost/model-names.ts';
import { parsePrices } from '../../../src/analysis/cost/prices-file.ts';
import type { Call } from '../../../src/model/call.ts';
import { type OwnPrices, RATES, type Rate } from '../../../src/model/own-prices.ts';
import type { Run } from '../../../src/model/run.ts';
import { groupBy } from '../../../src/util/group-by.ts';
import { say, type Text } from '../../../src/util/text.ts';
import { source } from '../../host/host.ts';
import { costLabel } from '../../run/Cost.tsx';
import { Card } from '../../shared/components.tsx';
import { Field } from '../../shared/Field.tsx';
import { download } from '../../shared/files.ts';
import { callCount, joined } from '../../shared/format.ts';
import { t, tr } from '../../shared/language.ts';
import { go, href } from '../../shared/router.ts';
import { useSessionState } from '../../shared/session-state.ts';
import { saving, showToast } from '../../shared/toasts.tsx';
import { pricesOf, rowProblem, shownRate, type TypedRates } from './rows.ts';

const LABELS: Record<Rate, Text> = {
  input: say('Input', '輸入'),
  cached: say('Cached input', '快取輸入'),
  cacheWritten: say('Cache write', '寫入快取'),
  output: say('Output', '輸出'),
  call: say('Each call', '每次呼叫'),
};

/** This run's models, then the others that have a price. */
function modelsOf(run: Run, saved: OwnPrices): [string, Call[]][] {
  const names = Object.keys(saved);
  const models = groupBy(modelCalls(run), (call) => priceNameOf(call, names));
  return [...models, ...names.filter((name) => !models.has(name)).map((name): [string, Call[]] => [name, []])];
}

export function PricesForm({ run, saved }: { run: Run; saved: OwnPrices }) {
  const [entries, setEntries] = useSessionState<[string, Partial<Record<Rate, string>>][]>('prices', []);
  const typed: TypedRates = new Map(entries);
  const type = (model: string, rate: Rate, text: string) =>
    setEntries([...new Map(typed).set(model, { ...typed.get(model), [rate]: text })]);
  const rows = modelsOf(run, saved).map(([model, calls]) => ({
    model,
    calls,
    problem: rowProblem(saved, typed, model),
  }));
  const isReady = rows.every(({ problem }) => !problem);
  const file = () => `${JSON.stringify(pricesOf(saved, typed), null, 2)}\n`;
  const back = href('run', run.recording.id);
  function save(event: Event) {
    event.preventDefault();
    saving(async () => {
      await source.prices.save(parsePrices(file()));
      setEntries(null);
      showToast({ text: t('The prices are saved.', '已儲存價格。') });
      go(back);
    });
  }
  return (
    <form class="stack" onSubmit={save}>
      <Card title={t('Your own prices', '自訂價格')}>
        <p class="muted">
          {t(
            `Prices are in US dollars per million tokens, or per call. They apply to every run, on any host. A model left blank uses the price list of ${run.prices?.date}. For a free model, enter 0 under “Each call”.`,
            `單位是每百萬 token 或每次呼叫的美元金額，適用於所有跑程與主機。留白的模型依 ${run.prices?.date} 的價目表計價；免費的模型請在「每次呼叫」填 0。`,
          )}
        </p>
        {rows.map(({ model, calls, problem }) => (
          <fieldset key={model} class="role-check own-price stack tight">
            <legend>{model}</legend>
            <p class="muted">
              {calls.length > 0
                ? joined(callCount(calls.length), costLabel(run, calls))
                : t('Not in this run', '這次跑程沒有用到')}
            </p>
            <div class="rates">
              {RATES.map((rate) => (
                <Field
                  key={rate}
                  label={tr(LABELS[rate])}
                  value={shownRate(saved, typed, model, rate)}
                  onValue={(text) => type(model, rate, text)}
                />
              ))}
            </div>
            <div role="status">{problem && <p class="note warning">{tr(problem)}</p>}</div>
          </fieldset>
        ))}
      </Card>
      <div class="row checks-actions">
        <button type="submit" class="primary" disabled={!isReady}>
          {t('Save', '儲存')}
        </button>
        <a class="button" href={back} onClick={() => setEntries(null)}>
          {t('Cancel', '取消')}
        </a>
        <button type="button" class="quiet" disabled={!isReady} onClick={() => download('prices.json', file())}>
          {t('Download prices', '下載價格檔')}
        </button>
      </div>
    </form>
  );
}
