import type { Call } from '../../src/model/call.ts';
import { callLabel } from '../../src/model/call-names.ts';
import { losesContent } from '../../src/model/gaps.ts';
import { modelOf } from '../../src/providers/calls.ts';
import { Tag } from '../shared/components.tsx';
import { duration, joined } from '../shared/format.ts';
import { t, tr } from '../shared/language.ts';
import { costLabel } from './Cost.tsx';
import { callHref, useRun } from './context.ts';
import { tokenLabel } from './usage.ts';

export const callName = (call: Parameters<typeof callLabel>[0]): string => tr(callLabel(call));

function Outcome({ call: { exchange, reply } }: { call: Call }) {
  if (exchange.state === 'pending') return <Tag tone="good">{t('In progress', '進行中')}</Tag>;
  if (exchange.state === 'stopped') return <Tag>{t('Stopped', '已停止')}</Tag>;
  if (exchange.state === 'interrupted') return <Tag tone="warning">{t('Interrupted', '被中斷')}</Tag>;
  if (reply.error) return <Tag tone="error">{joined(t('Failed', '失敗'), exchange.status)}</Tag>;
  if (reply.refused) return <Tag tone="warning">{t('Refused', '拒絕回答')}</Tag>;
  return losesContent(exchange.resGap) || exchange.reqGap ? (
    <Tag tone="warning">{t('Incomplete', '不完整')}</Tag>
  ) : null;
}

/** Tags for a call's state. A successful call in a known API has none. */
export const CallState = ({ call }: { call: Call }) => (
  <>
    <Outcome call={call} />
    {call.notRead && <Tag>{t('Not read', '未解讀')}</Tag>}
  </>
);

export const purposeOf = ({ endpoint }: Call): string => (endpoint === 'job-order' ? t('Image job', '生圖工作') : '');

export function callSummary(call: Call): string {
  return joined(
    purposeOf(call),
    modelOf(call),
    call.exchange.state !== 'pending' && duration(call.exchange.ms),
    tokenLabel([call]),
  );
}

export function CallLine({ call }: { call: Call }) {
  const { id, run } = useRun();
  return (
    <span class="call-line">
      <a href={callHref(id, call)}>{callName(call)}</a>
      <span class="muted">{joined(callSummary(call), costLabel(run, [call]))}</span>
      <CallState call={call} />
    </span>
  );
}
