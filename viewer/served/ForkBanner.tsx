import { useEffect } from 'preact/hooks';
import { t } from '../shared/language.ts';
import { href, route } from '../shared/router.ts';
import { changes } from './connection.ts';
import { forkStatus, isRunning, refreshForkStatus } from './fork-status.ts';

/** Says on every page, and in every tab, that a fork is spending. */
export function ForkBanner() {
  useEffect(() => {
    void refreshForkStatus();
    return changes.subscribe(({ runId }) => runId === null && void refreshForkStatus());
  }, []);
  const latest = forkStatus.value?.latest;
  if (!latest || !isRunning(latest) || route.value.path[0] === 'fork') return null;
  return (
    <p class="note warning paused" role="status">
      {t('A fork is running, and makes live calls. ', '分支正在執行，會實際呼叫供應商。')}
      <a href={href('fork')}>{t('See or stop it', '查看或停止')}</a>
    </p>
  );
}
