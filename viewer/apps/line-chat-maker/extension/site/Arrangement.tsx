import { useLayoutEffect, useRef } from 'preact/hooks';
import {
  type Edits,
  type Placement,
  placementKey,
  placementsOf,
} from '../../../../../src/apps/line-chat-maker/publishing/arrange.ts';
import { nameOfEntry, type Site } from '../../../../../src/apps/line-chat-maker/publishing/site.ts';
import type { Listing } from '../../../../../src/model/recording.ts';
import { asString, sameJson } from '../../../../../src/util/json.ts';
import { Card, Tag } from '../../../../shared/components.tsx';
import { Field } from '../../../../shared/Field.tsx';
import { t } from '../../../../shared/language.ts';

const outline = (placements: Placement[]) => placements.map(({ entry, label, why }) => [entry.file, label, why]);

interface Props {
  site: Site;
  edits: Edits;
  /** Null discards them. */
  onEdits(edits: Edits | null): void;
  onReview(): void;
}

export function Arrangement({ site, edits, onEdits, onReview }: Props) {
  const placements = placementsOf(site, edits);
  const keys = placements.map(({ entry }) => placementKey(site, entry));
  const edit = (key: string, change: Partial<Listing>) =>
    onEdits({ ...edits, listings: { ...edits.listings, [key]: { ...edits.listings[key], ...change } } });
  // A row that moves in the page loses the focus.
  const pressed = useRef<HTMLElement | null>(null);
  useLayoutEffect(() => {
    pressed.current?.focus();
    pressed.current = null;
  });
  function move(key: string, to: number) {
    pressed.current = document.activeElement as HTMLElement | null;
    onEdits({ ...edits, order: keys.filter((other) => other !== key).toSpliced(to, 0, key) });
  }
  return (
    <Card title={t('Published runs', '已發布的跑程')}>
      <ol class="plain call-list">
        {placements.map(({ entry, label, why }, position) => {
          const [name, key] = [nameOfEntry(entry), placementKey(site, entry)];
          const button = (text: string, enabled: boolean, onClick: () => void) => (
            <button
              type="button"
              aria-label={`${text} ${name}`}
              class="button"
              aria-disabled={!enabled}
              onClick={() => enabled && onClick()}
            >
              {text}
            </button>
          );
          return (
            <li key={key} class="stack tight">
              <div class="row">
                <h3 class="grow roomy">
                  {asString(entry.file)} {position === 0 && <Tag>{t('Shown first on the site', '網站預設顯示')}</Tag>}
                </h3>
                <div class="row">
                  {button(t('Up', '上移'), position > 0, () => move(key, position - 1))}
                  {button(t('Down', '下移'), position < placements.length - 1, () => move(key, position + 1))}
                  {button(t('Unpublish', '取消發布'), placements.length > 1, () =>
                    onEdits({ ...edits, unpublished: [...edits.unpublished, key] }),
                  )}
                </div>
              </div>
              <div class="columns">
                <Field label={t('Label', '標籤')} value={label} onValue={(value) => edit(key, { label: value })} />
                <Field
                  label={t('What to look at', '看點')}
                  rows={2}
                  value={why}
                  onValue={(value) => edit(key, { why: value })}
                />
              </div>
            </li>
          );
        })}
      </ol>
      {!sameJson(outline(placements), outline(placementsOf(site))) && (
        <p class="note warning" role="status">
          {t('These changes are not written to the site yet.', '這些變更還沒有寫入網站。')}
        </p>
      )}
      <div class="row">
        <button type="button" class="primary" onClick={onReview}>
          {t('Review changes', '檢查變更')}
        </button>
        <button type="button" onClick={() => onEdits(null)}>
          {t('Discard changes', '捨棄變更')}
        </button>
      </div>
    </Card>
  );
}
