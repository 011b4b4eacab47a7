// What the map knows of one role, and the form that corrects it.

import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import type { Retrieval } from '../../../src/analysis/handoffs/index.ts';
import type { Call } from '../../../src/model/call.ts';
import { roleOfCall, turnOf } from '../../../src/model/run.ts';
import { ShowMore } from '../../shared/components.tsx';
import { joined } from '../../shared/format.ts';
import { t } from '../../shared/language.ts';
import { callName } from '../CallLine.tsx';
import { CallSiteLink } from '../CallSiteLink.tsx';
import { roleSummary } from '../Calls.tsx';
import { callHref, threadHref, useRun } from '../context.ts';
import { Evidence } from '../Evidence.tsx';
import { RoleName } from '../RoleName.tsx';
import { RoleCorrections } from '../roles/RoleCorrections.tsx';
import type { RoleNode } from './graph.ts';
import { FindingTags } from './RoleList.tsx';

const PAGE = 5;

const CallLink = ({ call }: { call: Call }) => <a href={callHref(useRun().id, call)}>{callName(call)}</a>;

function Section<Item>({ title, items, show }: { title: string; items: Item[]; show(item: Item): ComponentChildren }) {
  const [limit, setLimit] = useState(PAGE);
  if (items.length === 0) return null;
  return (
    <section class="stack tight">
      <h3>{title}</h3>
      {items.slice(0, limit).map((item, position) => (
        <div key={position} class="stack tight">
          {show(item)}
        </div>
      ))}
      {items.length > limit && <ShowMore onClick={() => setLimit(limit + 4 * PAGE)} />}
    </section>
  );
}

const RetrievalView = ({ query, queryCall, to, passages }: Retrieval) => (
  <dl class="terms">
    <dt>{t('Query', '查詢')}</dt>
    <dd>
      {query ? <Evidence texts={[query]} /> : t('It is not in the traffic.', '往來內容裡沒有查詢。')}
      {queryCall && <CallLink call={queryCall} />}
    </dd>
    <dt>{t('Passages', '段落')}</dt>
    <dd>
      {passages.length > 0 ? <Evidence texts={passages} /> : t('None reached the prompt. ', '沒有任何段落進入提示詞。')}
      <CallLink call={to} />
    </dd>
  </dl>
);

function DecidingCall({ call }: { call: Call }) {
  const { blame } = useRun().run.recording;
  if (!blame) return null;
  const { before, after } = blame;
  return (
    <p class="note">
      <CallLink call={call} />
      {t(
        ` decided this run. Asked afresh from it, the command passed ${before.k} of ${before.n} times. From just after it, ${after.k} of ${after.n}.`,
        ` 決定了這次跑程的結果。從它開始重問，指令 ${before.n} 次中通過 ${before.k} 次；從它之後重問，${after.n} 次中通過 ${after.k} 次。`,
      )}
    </p>
  );
}

export function RoleView({ node }: { node: RoleNode }) {
  const { id, run } = useRun();
  const { role, findings, nestedRuns, failedTools, retrievals, decidingCall } = node;
  const [first] = role.calls;
  const turn = first && turnOf(run, first);
  const site = role.calls.find(({ exchange }) => exchange.stack?.[0])?.exchange.stack?.[0];
  return (
    <section class="card stack role-view">
      <div class="stack tight">
        <div class="row">
          <h2>
            <RoleName role={role} />
          </h2>
          <span class="muted">{joined(...role.models, roleSummary(role, run))}</span>
          <FindingTags findings={findings} />
        </div>
        <div class="row">
          {turn ? (
            <a href={threadHref(id, turn.thread)}>{t('Read its conversation', '閱讀它的對話')}</a>
          ) : (
            first && <CallLink call={first} />
          )}
          {site && <CallSiteLink site={site} />}
        </div>
      </div>
      {decidingCall && <DecidingCall call={decidingCall} />}
      <Section
        title={t('It ran as a tool', '它被當成工具執行')}
        items={nestedRuns}
        show={({ caller, tool, task }) => {
          const callerRole = roleOfCall(run, caller);
          return (
            <>
              <p class="call-line">
                {callerRole && <RoleName role={callerRole} />}
                <CallLink call={caller} />
                <code>{tool.name}</code>
              </p>
              {task && <Evidence texts={[task]} />}
            </>
          );
        }}
      />
      <Section
        title={t('Tools that failed', '執行失敗的工具')}
        items={failedTools}
        show={({ call, tool, reason }) => (
          <>
            <p class="call-line">
              <CallLink call={call} />
              <code>{tool.name}</code>
            </p>
            {reason && <Evidence texts={[reason]} />}
          </>
        )}
      />
      <Section
        title={t('Retrieval', '檢索')}
        items={retrievals}
        show={(retrieval) => <RetrievalView {...retrieval} />}
      />
      <RoleCorrections role={role} />
    </section>
  );
}
