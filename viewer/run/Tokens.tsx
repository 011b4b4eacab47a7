import type { ComponentChildren } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { heavyTools, type Spending, spentBy, type TokenParts, tokenUseOf } from '../../src/analysis/tokens/usage.ts';
import { shareOf, stepsName } from '../../src/analysis/tokens/wording.ts';
import { countCalls } from '../../src/model/call.ts';
import { totalTokens } from '../../src/providers/calls.ts';
import { count, say } from '../../src/util/text.ts';
import { Card, ShowMore } from '../shared/components.tsx';
import { callCount, joined } from '../shared/format.ts';
import { t, tr } from '../shared/language.ts';
import { callName } from './CallLine.tsx';
import { CostNotes, costLabel } from './Cost.tsx';
import { callHref, useRun } from './context.ts';
import { RoleName } from './RoleName.tsx';
import { TokenHighlights } from './TokenHighlights.tsx';
import { formatTokens } from './usage.ts';

const PAGE = 20;

const PARTS = [
  { key: 'sentAgain', style: 'again', name: say('Sent again', '重送') },
  { key: 'new', style: 'new', name: say('New input', '新的輸入') },
  { key: 'output', style: 'out', name: say('Output', '輸出') },
] as const;

function Parts({ tokens, whole }: { tokens: TokenParts; whole: number }) {
  return (
    <>
      <div class="token-bar" aria-hidden="true">
        {PARTS.map(({ key, style }) => (
          <span key={key} class={style} style={{ width: `${(100 * tokens[key]) / (whole || 1)}%` }} />
        ))}
      </div>
      <p class="call-line muted">
        {PARTS.map(({ key, style, name }) => (
          <span key={key} class={`token-key ${style}`}>
            {tr(name)} {key !== 'output' && tokens.estimated > 0 && t('about ', '約 ')}
            {count(tokens[key])}
          </span>
        ))}
        {tokens.cached > 0 && (
          <span>{t(`${count(tokens.cached)} of the input cached`, `輸入中有 ${count(tokens.cached)} 來自快取`)}</span>
        )}
      </p>
    </>
  );
}

interface Row {
  key: string;
  name: ComponentChildren;
  spending: Spending;
  isHeavy?: boolean;
}

function SpendingRow({ row: { name, spending, isHeavy }, whole }: { row: Row; whole: number }) {
  const { id, run } = useRun();
  const { calls, unknown, tokens } = spending;
  const largest = calls.reduce((most, call) =>
    totalTokens(call.reply.tokens) > totalTokens(most.reply.tokens) ? call : most,
  );
  return (
    <li class={isHeavy ? 'spending heavy' : 'spending'}>
      <strong class="token-share">{tokens ? shareOf(spentBy(spending), whole) : '?'}</strong>
      <div>
        <strong>{name}</strong>
        <p class="muted">
          {joined(callCount(calls.length), formatTokens(spentBy(spending), unknown > 0), costLabel(run, calls))}
          {' · '}
          {tokens && calls.length > 1 && t('largest: ', '用量最大：')}
          <a href={callHref(id, largest)}>{callName(largest)}</a>
        </p>
      </div>
      <div>{tokens && <Parts tokens={tokens} whole={whole} />}</div>
    </li>
  );
}

function Rows({ rows, whole }: { rows: Row[]; whole: number }) {
  const [shown, setShown] = useState(PAGE);
  return (
    <>
      <ul class="plain">
        {rows.slice(0, shown).map((row) => (
          <SpendingRow key={row.key} row={row} whole={whole} />
        ))}
      </ul>
      {rows.length > shown && <ShowMore onClick={() => setShown(shown + 5 * PAGE)} />}
    </>
  );
}

function Method({ tokens: { estimated, input } }: { tokens: TokenParts }) {
  return (
    <p class="muted">
      {t(
        '“Sent again” is input that the previous step of the same thread had already sent, as counted by the provider. A reply counts as new input the first time it is sent back.',
        '「重送」是同一個對話串的前一步已經送過的輸入，依供應商自己的計數。回覆第一次被送回時算是新內容。',
      )}
      {estimated > 0 &&
        t(
          ` For ${shareOf(estimated, input)} of the input, the provider’s counts do not show what was new (for example, because the history was edited). That part is estimated from the length of the text and marked “about”.`,
          `有 ${shareOf(estimated, input)} 的輸入無法由計數得知（例如歷史內容被改過），所以依文字長度估計，並標上「約」。`,
        )}
    </p>
  );
}

export function Tokens() {
  const { run } = useRun();
  const use = useMemo(() => tokenUseOf(run), [run]);
  const { total, byRole, byTool } = use;
  if (total.calls.length === 0)
    return (
      <p class="note">{t('No call in this run reports its token usage.', '這次跑程沒有任何呼叫回報 token 數。')}</p>
    );
  const [whole, heavy] = [spentBy(total), heavyTools(use)];
  const allCalls = countCalls(run.calls);
  const toolRows = byTool.map((spending) => ({
    key: `${spending.kind} ${spending.tool}`,
    name: tr(stepsName(spending)),
    spending,
    isHeavy: heavy.includes(spending),
  }));
  const roleRows = byRole.map((spending) => ({
    key: spending.role.id,
    name: <RoleName role={spending.role} />,
    spending,
  }));
  return (
    <>
      <TokenHighlights use={use} />
      {total.unknown > 0 && (
        <p class="note warning">
          {t(
            `The tokens of ${callCount(total.unknown)} are unknown, so they are left out of the totals and percentages here.`,
            `有 ${callCount(total.unknown)}的 token 數不明，不計入這裡的比例與總和。`,
          )}
        </p>
      )}
      <Card title={t('The whole run', '整次跑程')}>
        <Rows rows={[{ key: 'all', name: t('Total', '總計'), spending: total }]} whole={whole} />
        {allCalls > total.calls.length && (
          <p class="muted">
            {t(
              `This page covers ${count(total.calls.length)} of the run’s ${callCount(allCalls)}. The rest report no tokens, as with an image job or a failed call.`,
              `這次跑程共 ${callCount(allCalls)}，這一頁涵蓋其中 ${count(total.calls.length)} 次。其餘沒有回報 token，例如生圖工作或失敗的呼叫。`,
            )}
          </p>
        )}
        {total.tokens && <Method tokens={total.tokens} />}
        <CostNotes calls={run.calls} />
      </Card>
      {byTool.some(({ kind }) => kind === 'only' || kind === 'mixed') && (
        <Card title={t('By the tool that a step called', '依步驟呼叫的工具')}>
          <Rows rows={toolRows} whole={whole} />
        </Card>
      )}
      <Card title={t('By role', '依角色')}>
        <Rows rows={roleRows} whole={whole} />
      </Card>
    </>
  );
}
