import { count } from '../../../src/util/text.ts';
import { t } from '../language.ts';

export const MoreText = ({ length, onClick }: { length: number; onClick(): void }) => (
  <div>
    <button type="button" onClick={onClick}>
      {t(`Show more (${count(length)} characters)`, `顯示更多（共 ${count(length)} 個字元）`)}
    </button>
  </div>
);
