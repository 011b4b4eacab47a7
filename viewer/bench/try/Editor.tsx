import { useEffect, useMemo } from 'preact/hooks';
import type { Finding } from '../../../src/analysis/findings/index.ts';
import type { Rerun } from '../../../src/experiments/bench.ts';
import type { Call } from '../../../src/model/call.ts';
import { type Run, roleOfCall } from '../../../src/model/run.ts';
import { requestOf, warningsAbout } from '../../../src/providers/writing/recorded-request.ts';
import { host } from '../../host/host.ts';
import { callName } from '../../run/CallLine.tsx';
import { callHref } from '../../run/context.ts';
import { ReplyView } from '../../run/ReplyView.tsx';
import { Card, Tabs } from '../../shared/components.tsx';
import { joined } from '../../shared/format.ts';
import { t, tr } from '../../shared/language.ts';
import { route } from '../../shared/router.ts';
import { ForkCard } from '../fork/ForkCard.tsx';
import { RequestDiff } from '../results/RequestDiff.tsx';
import { Advice } from './Advice.tsx';
import { tryHref } from './address.ts';
import { draftOf } from './draft.ts';
import { useRequestForm } from './form.ts';
import { RequestFields } from './RequestFields.tsx';
import { SendCard } from './SendCard.tsx';

interface Props {
  run: Run;
  call: Call;
  finding: Finding | undefined;
  /** The rerun whose changes it opens with. */
  earlier: Rerun | undefined;
  draftKey: string;
}

/** The editor's own address, for this call only or for a fork. */
function scopeHref(run: Run, call: Call, isFork: boolean): string {
  const query = new URLSearchParams(route.value.query);
  if (isFork) query.set('fork', '1');
  else query.delete('fork');
  return tryHref(run.recording.id, call) + (query.size > 0 ? `?${query}` : '');
}

export function Editor({ run, call, finding, earlier, draftKey }: Props) {
  const original = useMemo(() => requestOf(call), [draftKey]);
  const form = useRequestForm(original, draftKey, () => (earlier ? draftOf(earlier) : {}));
  const { request, isKept } = form;
  const ForkDialog = route.value.query.has('fork') ? host.forkDialog?.(run) : undefined;
  const role = roleOfCall(run, call);
  // The finding that led here can be far down its page.
  useEffect(() => {
    scrollTo(0, 0);
  }, []);

  return (
    <>
      <div class="row">
        <h2 class="grow">
          {joined(ForkDialog ? t('Fork', '分支') : t('Try again', '再試一次'), callName(call), role && tr(role.name))}
        </h2>
        <a class="button" href={callHref(run.recording.id, call)}>
          {t('Back to the call', '回到呼叫')}
        </a>
      </div>
      {host.forkDialog && (
        <Tabs
          lined
          label={t('What to run', '執行範圍')}
          current={ForkDialog ? 'fork' : 'call'}
          tabs={[
            ['call', t('This call only', '只有這個呼叫'), scopeHref(run, call, false)],
            ['fork', t('Fork from here', '從這裡分支'), scopeHref(run, call, true)],
          ]}
        />
      )}
      {finding && <Advice run={run} call={call} finding={finding} isFork={ForkDialog !== undefined} />}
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
          {ForkDialog ? (
            <ForkCard run={run} call={call} form={form} draftKey={draftKey} ForkDialog={ForkDialog} />
          ) : (
            <SendCard run={run} call={call} form={form} finding={finding} earlier={earlier} />
          )}
          <Card title={t('The recorded reply', '錄到的回覆')}>
            <ReplyView call={call} />
          </Card>
        </div>
      </div>
    </>
  );
}
