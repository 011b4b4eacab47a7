import { plural } from '../../src/util/text.ts';
import { awaitsPause } from '../host/search/jobs.ts';
import type { RunRow } from '../host/source.ts';
import { Tag } from '../shared/components.tsx';
import { t } from '../shared/language.ts';

export function FindingCounts({ row }: { row: RunRow }) {
  const { summary } = row;
  if (!summary) return <span class="muted">…</span>;
  if (awaitsPause(row))
    return (
      <span>
        <Tag tone="good">{t('Live', '進行中')}</Tag>
      </span>
    );
  if (summary.unreadable)
    return (
      <span>
        <Tag tone="error">{t('Cannot be read', '無法讀取')}</Tag>
      </span>
    );
  const errors = summary.findings.filter(({ severity }) => severity === 'error').length;
  const warnings = summary.findings.length - errors;
  return (
    <span>
      {errors > 0 && <Tag tone="error">{t(plural(errors, 'error'), `${errors} 個錯誤`)}</Tag>}{' '}
      {warnings > 0 && <Tag tone="warning">{t(plural(warnings, 'warning'), `${warnings} 個警告`)}</Tag>}{' '}
      {summary.unfinished && <Tag tone="warning">{t('Unfinished', '未完成')}</Tag>}
      {summary.findings.length === 0 && !summary.unfinished && <Tag tone="good">{t('No findings', '沒有發現')}</Tag>}
    </span>
  );
}
