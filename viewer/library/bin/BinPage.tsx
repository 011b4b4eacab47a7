import { useState } from 'preact/hooks';
import { fullTitleOf } from '../../../src/analysis/overview/titles.ts';
import { excerpt, plural } from '../../../src/util/text.ts';
import { ability, source } from '../../host/host.ts';
import type { RunRow } from '../../host/source.ts';
import { useSource } from '../../host/use-source.ts';
import { ErrorMessage, Loading } from '../../shared/components.tsx';
import { callCount, dateTime, joined } from '../../shared/format.ts';
import { t } from '../../shared/language.ts';
import { href } from '../../shared/router.ts';
import { PurgeDialog, restore } from './deleting.tsx';

const DAY_MS = 24 * 60 * 60_000;

function timeLeft(deletedAt: number): string {
  const { days: allowed } = ability(source.bin);
  const days = Math.min(allowed, Math.ceil(allowed - (Date.now() - deletedAt) / DAY_MS));
  return days > 0 ? t(`${plural(days, 'day')} left`, `還剩 ${days} 天`) : t('No time left', '已到期');
}

const binFacts = ({ deletedAt = 0 }: RunRow): string =>
  joined(t(`Deleted ${dateTime(deletedAt)}`, `刪除於 ${dateTime(deletedAt)}`), timeLeft(deletedAt));

function BinButtons({ row }: { row: RunRow }) {
  const [isAsking, setAsking] = useState(false);
  return (
    <div class="row">
      <button type="button" onClick={() => restore(row)}>
        {t('Restore', '還原')}
      </button>
      <button type="button" class="quiet danger" onClick={() => setAsking(true)}>
        {t('Delete permanently', '永久刪除')}
      </button>
      {isAsking && <PurgeDialog rows={[row]} onClose={() => setAsking(false)} />}
    </div>
  );
}

/** The notice at the top of a run that is in the bin. */
export function BinNotice({ row }: { row: RunRow }) {
  return (
    <div class="note warning row" role="status">
      <p class="grow roomy">
        <strong>{t('This run is in the bin.', '這次跑程在垃圾桶裡。')}</strong>{' '}
        {t('Restore it to change or publish it.', '還原之後才能修改或發布。')}
        <br />
        {binFacts(row)}
      </p>
      <BinButtons row={row} />
    </div>
  );
}

export function BinPage() {
  const bin = ability(source.bin);
  const { value: rows, error } = useSource(() => bin.list(), []);
  // The list is fixed when the dialog opens, so that a run moved to the bin afterwards is not deleted unseen.
  const [doomed, setDoomed] = useState<RunRow[] | null>(null);
  if (!rows) return error ? <ErrorMessage error={error} /> : <Loading />;
  return (
    <>
      <div class="row">
        <h1 class="grow">{t('Bin', '垃圾桶')}</h1>
        {rows.length > 0 && (
          <button type="button" class="danger" onClick={() => setDoomed(rows)}>
            {t('Empty the bin', '清空垃圾桶')}
          </button>
        )}
      </div>
      <p class="muted">
        {t(
          `A deleted run stays here for ${bin.days} days, and is then deleted permanently.`,
          `刪除的跑程會在這裡保留 ${bin.days} 天，之後永久刪除。`,
        )}
      </p>
      {rows.length === 0 && <p class="note">{t('The bin is empty.', '垃圾桶是空的。')}</p>}
      <ul class="plain run-list">
        {rows.map((row) => (
          <li key={row.id}>
            <div class="grow">
              <a href={href('run', row.id)}>
                <strong>{excerpt(fullTitleOf(row), 80)}</strong>
              </a>
              <p class="muted">{joined(dateTime(row.at), callCount(row.calls))}</p>
              <p class="muted">{binFacts(row)}</p>
            </div>
            <BinButtons row={row} />
          </li>
        ))}
      </ul>
      {doomed && <PurgeDialog rows={doomed} onClose={() => setDoomed(null)} />}
    </>
  );
}
