import { SelectField } from '../../shared/Field.tsx';
import { t } from '../../shared/language.ts';

export const PaceChoice = ({ atOnce, onChange }: { atOnce: boolean; onChange(atOnce: boolean): void }) => (
  <SelectField
    label={t('Speed', '速度')}
    value={atOnce ? 'at-once' : 'recorded'}
    onValue={(pace) => onChange(pace === 'at-once')}
    options={[
      ['at-once', t('Answer immediately', '立即回覆')],
      ['recorded', t('As recorded', '照錄製時的速度')],
    ]}
  />
);
