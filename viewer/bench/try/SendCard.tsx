import { useState } from 'preact/hooks';
import type { Finding } from '../../../src/analysis/findings/index.ts';
import type { BenchPlan, Rerun } from '../../../src/experiments/bench.ts';
import { rerunPlan } from '../../../src/experiments/rerun.ts';
import type { Call } from '../../../src/model/call.ts';
import type { Run } from '../../../src/model/run.ts';
import { suggestedBaseUrl } from '../../../src/providers/writing/address.ts';
import { sameJson } from '../../../src/util/json.ts';
import { Card, ErrorMessage } from '../../shared/components.tsx';
import { Field } from '../../shared/Field.tsx';
import { t } from '../../shared/language.ts';
import { withProgress } from '../../shared/toasts.tsx';
import { useAsync } from '../../shared/use-async.ts';
import { StartDialog } from '../StartDialog.tsx';
import { parseLayout } from './draft.ts';
import { tryExpectation } from './expectation.ts';
import { fieldProps, type RequestForm } from './form.ts';

interface Props {
  run: Run;
  call: Call;
  form: RequestForm;
  finding: Finding | undefined;
  earlier: Rerun | undefined;
}

const matchNote = (matches: boolean | undefined) =>
  matches === undefined
    ? t("It is matched against each reply's text and tool arguments.", '會在回覆的文字和工具參數裡尋找。')
    : matches
      ? t('The recorded reply matches.', '錄到的回覆符合。')
      : t('The recorded reply does not match.', '錄到的回覆不符合。');

/** Sends this call only, as recorded and as changed. */
export function SendCard({ run, call, form, finding, earlier }: Props) {
  const { original, draft, request, repeats, errors, reset } = form;
  const { expect } = draft;
  const match = useAsync(
    async (signal) => (expect ? tryExpectation(expect, call.reply, signal) : undefined),
    [expect, call.exchange.state],
  );
  const [plan, setPlan] = useState<BenchPlan | null>(null);
  const hasError = Object.keys(errors).length > 0 || match.error !== undefined;

  const start = () =>
    withProgress(t('Preparing…', '準備中…'), async () => {
      const baseUrl = earlier?.baseUrl ?? suggestedBaseUrl(original);
      const layout = draft.layout === undefined ? undefined : parseLayout(draft.layout);
      setPlan(rerunPlan(run, call, { changed: request, layout, repeats, baseUrl, expect, focus: finding?.rule }));
    });

  return (
    <>
      <Card title={t('Send', '送出')}>
        <Field
          label={t('Expectation (a regular expression, optional)', '預期（正規表示式，可不填）')}
          {...fieldProps(form, 'expect')}
        />
        <ErrorMessage error={match.error} />
        <p class="muted" role="status">
          {!match.error && matchNote(match.value)}
        </p>
        <Field
          type="number"
          min={1}
          label={t('Times to send each version', '各重複幾次')}
          {...fieldProps(form, 'repeats')}
        />
        <ErrorMessage error={errors.repeats} />
        <div class="row">
          <button type="button" class="primary" disabled={hasError || match.loading} onClick={start}>
            {sameJson(request, original) && !hasError
              ? t('Send as recorded', '照原樣送出')
              : t('Send both', '兩種都送出')}
          </button>
          <button type="button" disabled={Object.keys(draft).length === 0} onClick={reset}>
            {t('Reset', '還原')}
          </button>
        </div>
        <p class="muted">
          {hasError
            ? t('Fix the marked field first.', '請先修正有錯誤的欄位。')
            : t(
                'You see where the calls go, their number and their likely cost before any is made.',
                '發出呼叫前，會先告訴你送往哪裡、次數和預估費用。',
              )}
        </p>
      </Card>
      {plan && <StartDialog subject={plan} onClose={() => setPlan(null)} />}
    </>
  );
}
