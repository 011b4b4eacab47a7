import { useMemo, useRef } from 'preact/hooks';
import { notedQuotes } from '../../src/analysis/overview/notes.ts';
import type { Call } from '../../src/model/call.ts';
import { GAP_REASONS } from '../../src/model/gaps.ts';
import type { Gap, HeaderMap } from '../../src/model/recording.ts';
import { roleOfCall, turnOf } from '../../src/model/run.ts';
import { pictureIn } from '../../src/providers/calls.ts';
import { curlCommand } from '../../src/providers/writing/curl.ts';
import { type RequestBody, toBase64, wholeBody } from '../../src/util/bytes.ts';
import { Card, CopyButton, Fold, Tabs } from '../shared/components.tsx';
import { dateTime, joined, size } from '../shared/format.ts';
import { HighlightPassages } from '../shared/highlights.tsx';
import { LongText } from '../shared/LongText.tsx';
import { t, tr } from '../shared/language.ts';
import { DataText } from '../shared/ModelText.tsx';
import { route } from '../shared/router.ts';
import { CallFindings, hasFaultyReply } from './CallFindings.tsx';
import { CallState, callName, callSummary } from './CallLine.tsx';
import { CallSiteLink } from './CallSiteLink.tsx';
import { CostNotes, costLabel } from './Cost.tsx';
import { callHref, useRun } from './context.ts';
import { FoundText } from './FoundText.tsx';
import { MessageView } from './Messages.tsx';
import { Notes } from './notes/Notes.tsx';
import { textFrom } from './notes/source.ts';
import { usePictureUrl } from './picture-url.ts';
import { hasReplyContent, ReplyView } from './ReplyView.tsx';
import { TurnLink } from './Threads.tsx';
import { TryLink } from './TryLink.tsx';
import { usageDetail } from './usage.ts';

const GapNote = ({ gap }: { gap: Gap | null }) =>
  gap && (
    <p class="note warning">
      {t('This body is ', '這段內容')}
      {tr(GAP_REASONS[gap])}
      {t('.', '。')}
    </p>
  );

function Raw({ headers, body: given }: { headers: HeaderMap; body: RequestBody | null }) {
  const body = useMemo(() => wholeBody(given), [given]);
  const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}`);
  return (
    <>
      {lines.length > 0 && <LongText text={lines.join('\n')} />}
      {typeof body === 'string' && <DataText text={body} />}
      {body instanceof Uint8Array && (
        <p class="muted">
          {t(
            `Binary, ${size(body.length)}. It is copied as base64.`,
            `二進位內容，${size(body.length)}，複製時會轉成 base64。`,
          )}
        </p>
      )}
    </>
  );
}

const CopyBody = ({ body }: { body: RequestBody | null }) =>
  body !== null && (
    <CopyButton
      label={t('Copy the body', '複製內容')}
      text={() => {
        const whole = wholeBody(body);
        return typeof whole === 'string' ? whole : toBase64(whole);
      }}
    />
  );

export function Request({ call: { request, exchange } }: { call: Call }) {
  if (request.messages.length === 0) return <Raw headers={{}} body={exchange.req} />;
  return (
    <>
      {request.previousReplyId && (
        <p class="muted">
          {t('This request continues an earlier reply: ', '接續先前的回覆 ')}
          <code>{request.previousReplyId}</code>
        </p>
      )}
      {request.messages.map((message, position) => (
        <MessageView key={position} message={message} open={position === request.messages.length - 1} />
      ))}
      {request.tools.length > 0 && (
        <Fold title={`${t('Tools', '工具')}: ${request.tools.map(({ name }) => name).join(', ')}`}>
          <DataText text={JSON.stringify(request.tools, null, 2)} />
        </Fold>
      )}
    </>
  );
}

export function Reply({ call }: { call: Call }) {
  const { exchange, endpoint } = call;
  const picture = usePictureUrl(useMemo(() => (endpoint === 'job-file' ? pictureIn(call) : null), [call]));
  if (picture) return <img src={picture} alt={t('The picture in this reply', '這個回覆裡的圖片')} />;
  return (
    <>
      <ReplyView call={call} />
      {!hasReplyContent(call) && typeof exchange.res === 'string' && exchange.resGap !== 'destroyed' && (
        <DataText text={exchange.res} />
      )}
    </>
  );
}

export function CallView({ call }: { call: Call }) {
  const { id, run } = useRun();
  const { exchange } = call;
  const sides = useRef<HTMLDivElement>(null);
  const turn = turnOf(run, call);
  const role = roleOfCall(run, call);
  const isReplyFirst = hasFaultyReply(run, call);
  const wantsRaw = route.value.query.has('raw');
  const isRaw = wantsRaw || call.notRead;
  const address = (index: number, raw = wantsRaw) => callHref(id, { index }) + (raw ? '?raw' : '');
  return (
    <>
      <div class="stack tight">
        <div class="row">
          <h2 class="grow">
            {joined(callName(call), role && tr(role.name))} <CallState call={call} />
          </h2>
          {call.index > 0 && (
            <a class="button" href={address(call.index - 1)}>
              {t('Previous', '上一個')}
            </a>
          )}
          {call.index < run.calls.length - 1 && (
            <a class="button" href={address(call.index + 1)}>
              {t('Next', '下一個')}
            </a>
          )}
        </div>
        <p class="call-line">
          <span class="muted">
            {joined(
              call.api && t(`API: ${call.api}`, `API：${call.api}`),
              callSummary(call),
              usageDetail(call),
              costLabel(run, [call]),
              exchange.at && dateTime(exchange.at),
            )}
          </span>
          {turn && <TurnLink turn={turn} />}
        </p>
        {exchange.stack?.[0] && <CallSiteLink site={exchange.stack[0]} />}
        <CallFindings call={call} />
        <CostNotes calls={[call]} />
        <code>{joined(`${exchange.method} ${exchange.url.slice(0, 2000)}`, exchange.status)}</code>
        <div class="row call-actions">
          {call.notRead ? (
            <p class="note grow roomy">
              {t(
                'This call is in an API that Crew Recorder does not read. It is kept, and shown as it was recorded.',
                'Crew Recorder 無法解讀這個呼叫所用的 API，因此照錄製的原樣保留與顯示。',
              )}
            </p>
          ) : (
            <Tabs
              label={t('Display format', '顯示方式')}
              current={isRaw ? 'raw' : 'read'}
              tabs={[
                ['read', t('Readable', '易讀'), address(call.index, false)],
                ['raw', t('Raw', '原始'), address(call.index, true)],
              ]}
            />
          )}
          <TryLink calls={[call]} />
          <CopyButton label={t('Copy as curl', '複製為 curl')} text={() => curlCommand(call)} />
        </div>
      </div>
      <FoundText call={call} />
      <Notes subject={{ kind: 'call', call }} />
      <HighlightPassages passages={notedQuotes(run, call)}>
        <div class={isReplyFirst ? 'columns reply-first' : 'columns'} ref={sides} data-call={call.index}>
          <Card
            title={t('Request', '請求')}
            {...textFrom(call, 'request')}
            aside={
              <>
                <CopyBody body={exchange.req} />
                {!isReplyFirst && (
                  <button type="button" class="quiet" onClick={() => sides.current?.lastElementChild?.scrollIntoView()}>
                    {t('Go to the reply', '跳到回覆')}
                  </button>
                )}
              </>
            }
          >
            <GapNote gap={exchange.reqGap} />
            {!exchange.req && !exchange.reqGap && (
              <p class="muted">{t('This request has no body.', '這個請求沒有內容。')}</p>
            )}
            {isRaw ? <Raw headers={exchange.reqHeaders} body={exchange.req} /> : <Request call={call} />}
          </Card>
          <Card {...textFrom(call, 'reply')} title={t('Reply', '回覆')} aside={<CopyBody body={exchange.res} />}>
            <GapNote gap={exchange.resGap} />
            {isRaw ? <Raw headers={exchange.resHeaders} body={exchange.res} /> : <Reply call={call} />}
          </Card>
        </div>
      </HighlightPassages>
    </>
  );
}
