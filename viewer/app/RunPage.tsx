import { useEffect, useMemo, useState } from 'preact/hooks';
import { rolesPicked } from '../../src/analysis/checks/roles.ts';
import type { Run } from '../../src/analysis/run.ts';
import { subjectOf, titleOf } from '../../src/analysis/titles.ts';
import { startedAt } from '../../src/core/recording/identity.ts';
import { excerpt } from '../../src/core/text.ts';
import { safeEmbed } from '../../src/export/embed.ts';
import { whyNotSendable } from '../../src/providers/recorded-request.ts';
import { siteOf } from '../../src/store/checks.ts';
import { currentIdOf, type Regrouping } from '../../src/store/regroup.ts';
import type { RunRow } from '../../src/store/rows.ts';
import { changeRun, getRunRow } from '../../src/store/runs.ts';
import { readSetting, type Settings } from '../../src/store/settings.ts';
import { store } from '../../src/store/shared.ts';
import type { ShownRun } from '../run/context.ts';
import { RunView } from '../run/RunView.tsx';
import { UncheckedNotes } from '../run/UncheckedNotes.tsx';
import { dateTime, joined } from '../shared/format.ts';
import { t } from '../shared/language.ts';
import { Loading, Problem, Tag } from '../shared/parts.tsx';
import { go, href } from '../shared/router.ts';
import { BinNotice } from './BinPage.tsx';
import { addCases } from './bench/draft.ts';
import { CompareDialog } from './ComparePage.tsx';
import { ChecksForm } from './checks/ChecksForm.tsx';
import { Dialog, type RunDialogProps } from './Dialog.tsx';
import { deleteWithUndo } from './deleting.tsx';
import { Field } from './Field.tsx';
import { PricesForm } from './prices/PricesForm.tsx';
import { PROFILE_DIALOGS } from './profiles.ts';
import { loadRegroupings, Regroupings } from './Regroupings.tsx';
import { ParentNote } from './replay/ParentNote.tsx';
import { SiteReplayDialog } from './replay/SiteReplayDialog.tsx';
import { downloadHar, downloadRecording, nameRole, saving, supplyPicture } from './run-actions.ts';
import { ShowcaseDialog } from './ShowcaseDialog.tsx';
import { MergeDialog, SplitDialog } from './SplitMerge.tsx';
import { loadRun, RUN_IS_GONE, useStored } from './store-hooks.ts';
import { tell } from './toasts.tsx';
import { tryHref } from './try/address.ts';
import { TryPage } from './try/TryPage.tsx';

function RenameDialog({ run: { recording }, onClose }: RunDialogProps) {
  const [name, setName] = useState(recording.name);
  return (
    <Dialog
      title={t('Rename', '重新命名')}
      confirm={t('Save', '儲存')}
      onClose={onClose}
      onConfirm={() => saving(() => changeRun(store, recording.id, { name: name.trim() }))}
    >
      <Field label={t('Name', '名稱')} value={name} onValue={setName} />
    </Dialog>
  );
}

const PageDialog = ({ run, onClose }: RunDialogProps) => <ShowcaseDialog ids={[run.recording.id]} onClose={onClose} />;

const DIALOGS = {
  page: PageDialog,
  rename: RenameDialog,
  compare: CompareDialog,
  split: SplitDialog,
  merge: MergeDialog,
  replay: SiteReplayDialog,
};

type DialogName = keyof typeof DIALOGS | 'publish';

function rename(run: Run, nameKey: string, name: string): void {
  nameRole(run.recording, nameKey, name);
  const named = (run.checks.roles ?? []).flatMap((entry) => (entry.name?.trim() ? rolesPicked(run, entry) : []));
  if (named.some((role) => role.nameKey === nameKey))
    tell({
      text: t(
        'Your checks name this role, and their name is shown.',
        '你的檢查已替這個角色命名，畫面上會顯示那個名稱。',
      ),
    });
}

function show(run: Run, isBinned: boolean): ShownRun {
  const { recording } = run;
  return {
    id: recording.id,
    run,
    embed: () => (recording.embed === null ? null : safeEmbed(recording.embed)),
    addToBench(number, script) {
      addCases([{ name: `${excerpt(titleOf(recording), 16)} #${number}`, trap: '', script }]);
      tell({ text: t('Added as a case. Open Bench to run it.', '已加入案例，請到「評測」執行。') });
    },
    tryHref: (call, finding) =>
      whyNotSendable(call) ? null : tryHref(recording.id, call, finding ? { finding } : undefined),
    ...(!isBinned && {
      supplyPicture: (file) => supplyPicture(recording.id, file),
      nameRole: (nameKey, name) => rename(run, nameKey, name),
    }),
  };
}

interface Props {
  id: string;
  path: string[];
}

interface Stored {
  row: RunRow;
  regroupings: Regrouping[];
  checks: Settings['checks'];
  prices: Settings['prices'];
}

function StoredRun({ id, path, row, regroupings, checks, prices }: Props & Stored) {
  const { value: run, error } = useStored(() => loadRun(id), [id, JSON.stringify([checks, prices])], id);
  const [dialog, setDialog] = useState<DialogName | null>(null);
  const isBinned = row.deletedAt !== undefined;
  const shown = useMemo(() => run && show(run, isBinned), [run, isBinned]);
  useEffect(() => {
    if (isBinned) setDialog(null);
  }, [isBinned]);
  const title = run ? excerpt(titleOf(run.recording), 120) : '';
  useEffect(() => {
    document.title = joined(title, 'Crew Recorder');
    return () => {
      document.title = 'Crew Recorder';
    };
  }, [title]);
  if (!run || !shown) return error ? <Problem error={error} /> : <Loading />;

  const { recording } = run;
  const [view = 'overview'] = path;
  const at = startedAt(recording);
  const dialogs = { ...DIALOGS, ...PROFILE_DIALOGS[run.profile.id] };
  const OpenDialog = dialog && dialogs[dialog];
  const opener = (name: DialogName, label: string) =>
    !isBinned &&
    dialogs[name] && (
      <button type="button" class={name === 'publish' ? 'primary' : 'quiet'} onClick={() => setDialog(name)}>
        {label}
      </button>
    );
  return (
    <>
      {isBinned && <BinNotice row={row} />}
      <div class="stack tight">
        <h1>
          {title} {recording.name && <span class="subject">{excerpt(subjectOf(recording), 200)}</span>}{' '}
          {recording.exchanges.some(({ state }) => state === 'pending') && <Tag tone="good">{t('Live', '進行中')}</Tag>}
        </h1>
        <p class="muted">{joined(at && dateTime(at), recording.page)}</p>
        <div class="row">
          {opener('publish', t('Publish', '發布'))}
          <button type="button" id="download-recording" onClick={() => downloadRecording(id)}>
            {t('Download recording', '下載錄製檔')}
          </button>
          {opener('replay', t('Replay', '重播'))}
          {opener('page', t('Standalone page', '獨立網頁'))}
          <button type="button" class="quiet" onClick={() => downloadHar(id)}>
            {t('Save as HAR', '存成 HAR')}
          </button>
          {opener('compare', t('Compare', '比較'))}
          <button type="button" class="quiet" onClick={() => go(href('run', id, 'checks'))}>
            {t('Checks', '檢查')}
          </button>
          {!isBinned && (
            <button type="button" class="quiet" onClick={() => go(`${href('bench')}?run=${id}`)}>
              {t('Bench a judge', '評測評審')}
            </button>
          )}
          {opener('rename', t('Rename', '重新命名'))}
          {opener('split', t('Split', '拆分'))}
          {opener('merge', t('Merge', '合併'))}
          {!isBinned && (
            <button type="button" class="quiet danger" onClick={() => deleteWithUndo([row], href())}>
              {t('Delete', '刪除')}
            </button>
          )}
        </div>
        <ParentNote recording={recording} />
        {!isBinned && <Regroupings regroupings={regroupings} runId={id} />}
      </div>
      {view === 'overview' && <UncheckedNotes run={run} />}
      {view === 'checks' ? (
        <ChecksForm run={run} saved={checks[siteOf(recording)] ?? {}} />
      ) : view === 'prices' ? (
        <PricesForm run={run} saved={prices} />
      ) : view === 'try' ? (
        <TryPage run={run} item={path[1]} />
      ) : (
        <RunView shown={shown} path={path} />
      )}
      {OpenDialog && <OpenDialog run={run} onClose={() => setDialog(null)} />}
    </>
  );
}

async function whereIs(id: string) {
  const currentId = await currentIdOf(store, id);
  return {
    currentId,
    row: await getRunRow(store, id),
    regroupings: await loadRegroupings(id),
    checks: await readSetting(store, 'checks'),
    prices: await readSetting(store, 'prices'),
  };
}

/** A run's address outlasts the run: it leads on to where a merge took it, or says that it was deleted. */
export function RunPage({ id, path }: Props) {
  const { value: place, error } = useStored(() => whereIs(id), [id]);
  const currentId = place?.currentId ?? id;
  useEffect(() => {
    // Calls and steps have other numbers in the merged run, so only the view is kept.
    if (currentId !== id) go(href('run', currentId, ...path.slice(0, 1)), true);
  }, [currentId]);
  if (!place || currentId !== id) return error ? <Problem error={error} /> : <Loading />;
  if (!place.row) return <Problem error={RUN_IS_GONE} />;
  return (
    <StoredRun
      id={id}
      path={path}
      row={place.row}
      regroupings={place.regroupings}
      checks={place.checks}
      prices={place.prices}
    />
  );
}
