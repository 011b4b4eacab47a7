import type { Call } from '../../src/model/call.ts';
import { losesContent } from '../../src/model/gaps.ts';
import { modelOf } from '../../src/providers/calls.ts';
import { Tag } from '../shared/components.tsx';
import { duration, joined } from '../shared/format.ts';
import { t } from '../shared/language.ts';
import { costFact } from './Cost.tsx';
import { callHref, useRun } from './context.ts';
import { tokenFact } from './usage.ts';

export const callName = ({ index }: Pick<Call, 'index'>): string => t(`Call ${index}`, `呼叫 ${index}`);

function Outcome({ call: { exchange, reply } }: { call: Call }) {
  if (exchange.state === 'pending') return <Tag tone="good">{t('Under way', '進行中')}</Tag>;
  if (exchange.state === 'stopped') return <Tag>{t('Stopped', '已停止')}</Tag>;
  if (exchange.state === 'interrupted') return <Tag tone="warning">{t('Interrupted', '被中斷')}</Tag>;
  if (reply.error) return <Tag tone="error">{joined(t('Failed', '失敗'), exchange.status)}</Tag>;
  if (reply.refused) return <Tag tone="warning">{t('Refused', '拒絕回答')}</Tag>;
  return losesContent(exchange.resGap) || exchange.reqGap ? <Tag tone="warning">{t('Not whole', '不完整')}</Tag> : null;
}

/** Nothing for a call that went well and was read. */
export const CallState = ({ call }: { call: Call }) => (
  <>
    <Outcome call={call} />
    {call.notRead && <Tag>{t('Not read', '未解讀')}</Tag>}
  </>
);

export function purposeOf({ endpoint }: Call): string {
  if (endpoint === 'job-order') return t('Order', '送出工作');
  if (endpoint === 'job-poll') return t('Poll', '輪詢');
  if (endpoint === 'job-file') return t('Download', '下載');
  return endpoint === 'allowance' ? t('Allowance', '額度') : '';
}

export function callFacts(call: Call): string {
  return joined(
    purposeOf(call),
    modelOf(call),
    call.exchange.state !== 'pending' && duration(call.exchange.ms),
    tokenFact([call]),
  );
}

export function CallLine({ call }: { call: Call }) {
  const { id, run } = useRun();
  return (
    <span class="call-line">
      <a href={callHref(id, call)}>{callName(call)}</a>
      <span class="muted">{joined(callFacts(call), costFact(run, [call]))}</span>
      <CallState call={call} />
    </span>
  );
}
