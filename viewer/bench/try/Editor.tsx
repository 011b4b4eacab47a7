import { useEffect, useMemo, useState } from 'preact/hooks';
import type { Finding } from '../../../src/analysis/findings/index.ts';
import type { BenchPlan, Rerun } from '../../../src/experiments/bench.ts';
import { rerunPlan } from '../../../src/experiments/rerun.ts';
import type { Call } from '../../../src/model/call.ts';
import { type Run, roleOfCall } from '../../../src/model/run.ts';
import { suggestedBaseUrl } from '../../../src/providers/writing/address.ts';
import { requestOf, warningsAbout } from '../../../src/providers/writing/recorded-request.ts';
import { sameJson } from '../../../src/util/json.ts';
import { callName } from '../../run/CallLine.tsx';
import { callHref } from '../../run/context.ts';
import { ReplyView } from '../../run/ReplyView.tsx';
import { Card, ErrorMessage } from '../../shared/components.tsx';
import { Field } from '../../shared/Field.tsx';
import { joined } from '../../shared/format.ts';
import { t, tr } from '../../shared/language.ts';
import { withProgress } from '../../shared/toasts.tsx';
import { useAsync } from '../../shared/use-async.ts';
import { RequestDiff } from '../results/RequestDiff.tsx';
import { StartDialog } from '../StartDialog.tsx';
import { Advice } from './Advice.tsx';
import { draftOf, parseLayout } from './draft.ts';
import { tryExpectation } from './expectation.ts';
import { fieldProps, useRequestForm } from './form.ts';
import { RequestFields } from './RequestFields.tsx';

interface Props {
  run: Run;
  call: Call;
  finding: Finding | undefined;
  /** The rerun whose changes it opens with. */
  earlier: Rerun | undefined;
  draftKey: string;
}

const matchNote = (matches: boolean | undefined) =>
  matches === undefined
    ? t("It is matched against each reply's text and tool arguments.", '會在回覆的文字和工具參數裡尋找。')
    : matches
      ? t('The recorded reply matches.', '錄到的回覆符合。')
      : t('The recorded reply does not match.', '錄到的回覆不符合。');

export function Editor({ run, call, finding, earlier, draftKey }: Props) {
  const original = useMemo(() => requestOf(call), [draftKey]);
  const form = useRequestForm(original, draftKey, () => (earlier ? draftOf(earlier) : {}));
  const { draft, request, repeats, errors, isKept, reset } = form;
  const { expect } = draft;
  const match = useAsync(
    async (signal) => (expect ? tryExpectation(expect, call.reply, signal) : undefined),
    [expect, call.exchange.state],
  );
  const [plan, setPlan] = useState<BenchPlan | null>(null);
  const hasError = Object.keys(errors).length > 0 || match.error !== undefined;
  const role = roleOfCall(run, call);
  // The finding that led here can be far down its page.
  useEffect(() => {
    scrollTo(0, 0);
  }, []);

  const start = () =>
    withProgress(t('Preparing…', '準備中…'), async () => {
      const baseUrl = earlier?.baseUrl ?? suggestedBaseUrl(original);
      const layout = draft.layout === undefined ? undefined : parseLayout(draft.layout);
      setPlan(rerunPlan(run, call, { changed: request, layout, repeats, baseUrl, expect, focus: finding?.rule }));
    });

  return (
    <>
      <div class="row">
        <h2 class="grow">{joined(t('Try again', '再試一次'), callName(call), role && tr(role.name))}</h2>
        <a class="button" href={callHref(run.recording.id, call)}>
          {t('Back to the call', '回到呼叫')}
        </a>
      </div>
      {finding && <Advice run={run} call={call} finding={finding} />}
      {warningsAbout(request).map((warning) => (
        <p key={warning.en} class="note warning">
          {tr(warning)}
        </p>
      ))}
      {!isKept && (
        <p class="note warning" role="alert">
          {t(
            'The browser has no room for these changes, so a reload would lose the latest.',
            '瀏覽器沒有空間保存這些修改，重新載入會遺失最新的部分。',
          )}
        </p>
      )}
      <div class="columns">
        <Card title={t('Request', '請求')} aside={<span class="muted">{call.api}</span>}>
          <RequestFields form={form} />
        </Card>
        <div class="stack">
          <Card title={t('Difference from the recorded call', '與錄到的呼叫的差異')}>
            <RequestDiff recorded={original} changed={request} />
          </Card>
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
          <Card title={t('The recorded reply', '錄到的回覆')}>
            <ReplyView call={call} />
          </Card>
        </div>
      </div>
      {plan && <StartDialog subject={plan} onClose={() => setPlan(null)} />}
    </>
  );
}
