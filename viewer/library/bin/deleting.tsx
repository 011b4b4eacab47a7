// Moves runs to the bin, restores them and deletes them permanently. Every message names the runs affected.
import { fullTitleOf } from '../../../src/analysis/overview/titles.ts';
import { excerpt, plural, UserError } from '../../../src/util/text.ts';
import { ability, source } from '../../host/host.ts';
import { loadRows } from '../../host/load-run.ts';
import type { RunRow } from '../../host/source.ts';
import { Dialog } from '../../shared/Dialog.tsx';
import { callCount, dateTime, joined } from '../../shared/format.ts';
import { t } from '../../shared/language.ts';
import { go, href } from '../../shared/router.ts';
import { saving, showToast } from '../../shared/toasts.tsx';

const NAMED_IN_TOAST = 3;
/** Only the latest change to the bin has a toast, so that none offers to undo what is already undone. */
const BIN_TOPIC = 'bin';

const idsOf = (rows: RunRow[]): string[] => rows.map(({ id }) => id);

function namesOf(rows: RunRow[]): string {
  const names = rows.slice(0, NAMED_IN_TOAST).map((row) => excerpt(fullTitleOf(row), 40));
  const more = rows.length - names.length;
  return [...names, ...(more > 0 ? [t(`and ${more} more`, `還有 ${more} 個`)] : [])].join('\n');
}

async function restoreFromBin(rows: RunRow[]): Promise<void> {
  await ability(source.bin).restore(idsOf(rows));
  const restored = idsOf(await loadRows(idsOf(rows)));
  const gone = rows.filter(({ id }) => !restored.includes(id));
  if (gone.length > 0)
    throw new UserError(`No longer in the bin:\n${namesOf(gone)}`, `已不在垃圾桶裡：\n${namesOf(gone)}`);
}

export const restore = (row: RunRow): Promise<void> =>
  saving(async () => {
    await restoreFromBin([row]);
    showToast({ text: t(`Restored: ${namesOf([row])}`, `已還原：${namesOf([row])}`), topic: BIN_TOPIC });
  });

export const deleteWithUndo = (rows: RunRow[], next: string): Promise<void> =>
  saving(async () => {
    const before = location.hash || '#/';
    await ability(source.bin).add(idsOf(rows));
    go(next);
    const moved = t(`Moved ${plural(rows.length, 'run')} to the bin:`, `已將 ${rows.length} 次跑程移到垃圾桶：`);
    showToast({
      text: `${moved}\n${namesOf(rows)}`,
      topic: BIN_TOPIC,
      undo: () => restoreFromBin(rows).then(() => go(before)),
    });
  });

function NamedRuns({ rows }: { rows: RunRow[] }) {
  return (
    <ul class="stack tight plain">
      {rows.map((row) => (
        <li key={row.id}>
          <strong>{excerpt(fullTitleOf(row), 80)}</strong>
          <p class="muted">{joined(dateTime(row.at), callCount(row.calls))}</p>
        </li>
      ))}
    </ul>
  );
}

interface Props {
  rows: RunRow[];
  onClose(): void;
}

/** It lists the runs, because the selection survives a search and some of them may not be on screen. */
export function DeleteDialog({ rows, onClose }: Props) {
  const { days } = ability(source.bin);
  return (
    <Dialog
      title={t(`Delete ${plural(rows.length, 'run')}?`, `要刪除 ${rows.length} 次跑程嗎？`)}
      confirm={t('Delete', '刪除')}
      ready={rows.length > 0}
      onConfirm={() => deleteWithUndo(rows, location.hash)}
      onClose={onClose}
    >
      <NamedRuns rows={rows} />
      <p>{t(`A run can be restored from the bin for ${days} days.`, `${days} 天內可以從垃圾桶還原。`)}</p>
    </Dialog>
  );
}

export function PurgeDialog({ rows, onClose }: Props) {
  async function purge() {
    await ability(source.bin).purge(idsOf(rows));
    go(href('bin'), true);
    const text = t(`Permanently deleted ${plural(rows.length, 'run')}.`, `已永久刪除 ${rows.length} 次跑程。`);
    showToast({ text, topic: BIN_TOPIC });
  }
  return (
    <Dialog
      title={t(`Permanently delete ${plural(rows.length, 'run')}?`, `要永久刪除 ${rows.length} 次跑程嗎？`)}
      confirm={t('Delete permanently', '永久刪除')}
      isFinal
      onConfirm={() => saving(purge)}
      onClose={onClose}
    >
      <NamedRuns rows={rows} />
      <p>{t('This cannot be undone.', '這個動作無法復原。')}</p>
    </Dialog>
  );
}
