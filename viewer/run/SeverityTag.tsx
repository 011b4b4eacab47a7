import type { Finding } from '../../src/analysis/findings/index.ts';
import { Tag } from '../shared/components.tsx';
import { t } from '../shared/language.ts';

export function SeverityTag({ finding: { severity, isHint } }: { finding: Finding }) {
  if (isHint) return <Tag>{t('Hint', '線索')}</Tag>;
  return <Tag tone={severity}>{severity === 'error' ? t('Error', '錯誤') : t('Warning', '警告')}</Tag>;
}
