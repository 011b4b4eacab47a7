import { signal } from '@preact/signals';
import type { RenderableProps } from 'preact';
import { t } from '../../shared/language.ts';
import { useRun } from '../context.ts';
import { Drawing } from './Drawing.tsx';
import { type Arrow, graphOf, type RoleNode } from './graph.ts';
import { RoleList } from './RoleList.tsx';

/** Past this a drawing is a tangle, and slow to lay out. */
const MAX_DRAWN_ARROWS = 80;

const narrow = matchMedia('(width < 700px)');
export const isNarrow = signal(narrow.matches);
const isListed = signal(narrow.matches);
narrow.addEventListener('change', ({ matches }) => {
  isNarrow.value = matches;
  isListed.value = matches;
});

export function HandoffMap({ current, children }: RenderableProps<{ current?: Arrow | RoleNode | undefined }>) {
  const graph = graphOf(useRun().run);
  if (graph.nodes.length === 0) return <>{children}</>;
  const canDraw = graph.arrows.length <= MAX_DRAWN_ARROWS;
  const asList = isListed.value || !canDraw;
  function caption(): string {
    if (!canDraw) return t('There are too many arrows to draw.', '箭頭太多，無法畫成圖。');
    if (graph.arrows.length > 0)
      return t('Open a role, or an arrow to see what was handed on.', '點開角色，或點開箭頭查看交接的內容。');
    return t('No reply was found in the request of another thread.', '沒有發現任何回覆出現在其他對話串的請求裡。');
  }
  return (
    <section class="card map-card">
      <div class="card-head">
        <h2>{t('How the roles made it', '角色如何分工')}</h2>
        <span class="muted">{caption()}</span>
        {canDraw && (
          <button type="button" class="quiet" onClick={() => (isListed.value = !asList)}>
            {asList ? t('Show as a map', '改用圖表顯示') : t('Show as a list', '改用清單顯示')}
          </button>
        )}
      </div>
      {asList ? <RoleList graph={graph} /> : <Drawing graph={graph} current={current} />}
      {children}
    </section>
  );
}
