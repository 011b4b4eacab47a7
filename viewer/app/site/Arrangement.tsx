import { useState } from 'preact/hooks';
import { asString } from '../../../src/core/json.ts';
import { type Placement, placementsOf, planArrangement } from '../../../src/publish/arrange.ts';
import { nameOfEntry, type Plan, type Site } from '../../../src/publish/site.ts';
import { t } from '../../shared/language.ts';
import { Card, Tag } from '../../shared/parts.tsx';
import { Field } from '../Field.tsx';

export function Arrangement({ site, review }: { site: Site; review(plan: () => Promise<Plan>): void }) {
  const [placements, setPlacements] = useState(() => placementsOf(site));
  const edit = (position: number, change: Partial<Placement>) =>
    setPlacements(placements.map((one, at) => (at === position ? { ...one, ...change } : one)));
  const move = (from: number, to: number) =>
    setPlacements(placements.toSpliced(from, 1).toSpliced(to, 0, ...placements.slice(from, from + 1)));
  return (
    <Card title={t('Published runs', '已發布的跑程')}>
      <ol class="plain call-list">
        {placements.map(({ entry, label, why }, position) => {
          const name = nameOfEntry(entry);
          const button = (text: string, enabled: boolean, onClick: () => void) => (
            <button type="button" aria-label={`${text} ${name}`} disabled={!enabled} onClick={onClick}>
              {text}
            </button>
          );
          return (
            <li key={site.data.runs.indexOf(entry)} class="stack tight">
              <div class="row">
                <h3 class="grow roomy">
                  {asString(entry.file)} {position === 0 && <Tag>{t('The site opens on this', '網站預設顯示')}</Tag>}
                </h3>
                {button(t('Up', '上移'), position > 0, () => move(position, position - 1))}
                {button(t('Down', '下移'), position < placements.length - 1, () => move(position, position + 1))}
                {button(t('Unpublish', '取消發布'), placements.length > 1, () =>
                  setPlacements(placements.toSpliced(position, 1)),
                )}
              </div>
              <div class="columns">
                <Field label={t('Label', '標籤')} value={label} onValue={(value) => edit(position, { label: value })} />
                <Field
                  label={t('Why', '看點')}
                  rows={2}
                  value={why}
                  onValue={(value) => edit(position, { why: value })}
                />
              </div>
            </li>
          );
        })}
      </ol>
      <div class="row">
        <button type="button" class="primary" onClick={() => review(() => planArrangement(site, placements))}>
          {t('Review changes', '檢查變更')}
        </button>
        <button type="button" onClick={() => setPlacements(placementsOf(site))}>
          {t('Discard changes', '捨棄變更')}
        </button>
      </div>
    </Card>
  );
}
