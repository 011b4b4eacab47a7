import type { ComponentChildren } from 'preact';
import { t, tr } from '../../shared/language.ts';
import type { Arrow, RoleGraph } from './graph.ts';
import { KIND_WORDS } from './wording.ts';

/** Explains the marks that this map uses, and no others. */
export function Legend({ graph: { nodes, arrows } }: { graph: RoleGraph }) {
  const has = (kind: Arrow['kind']) => arrows.some((arrow) => arrow.kind === kind);
  const label = (text: string) => <span class="map-count">{text}</span>;
  const entries: [isUsed: boolean, mark: ComponentChildren, meaning: string][] = [
    [has('text'), label('×n'), t('times that text was handed on', '文字交接的次數')],
    [arrows.some(({ isLoop }) => isLoop), label('↺ n'), t('times back to an earlier role', '繞回前面角色的次數')],
    [has('transfer'), label(tr(KIND_WORDS.transfer)), t('the conversation was passed on', '整段對話交給對方')],
    [has('tool'), label(tr(KIND_WORDS.tool)), t('an agent ran inside a tool call', '代理在工具呼叫裡執行')],
    [has('result'), label(tr(KIND_WORDS.result)), t('its answer came back', '它的回答傳了回來')],
    [has('retrieval'), label(tr(KIND_WORDS.retrieval)), t('a query brought passages', '查詢帶回了段落')],
    [
      arrows.some(({ findings }) => findings.length > 0),
      <span class="map-pin">! n</span>,
      t('findings on a hand-off', '交接上的發現'),
    ],
    [nodes.some(({ failedTools }) => failedTools.length > 0), '✕', t('a tool that failed', '執行失敗的工具')],
    [nodes.some(({ decidingCall }) => decidingCall), '◆', t('the call that decided the run', '決定這次跑程結果的呼叫')],
  ];
  const used = entries.filter(([isUsed]) => isUsed);
  if (used.length === 0) return null;
  return (
    <ul class="plain map-legend" aria-label={t('Legend', '圖例')}>
      {used.map(([, mark, meaning]) => (
        <li key={meaning}>
          {mark} {meaning}
        </li>
      ))}
    </ul>
  );
}
