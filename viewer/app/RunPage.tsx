import { useEffect, useMemo, useState } from 'preact/hooks';
import { startedAt } from '../../src/core/recording/identity.ts';
import { fullTitleOf, titleOf } from '../../src/core/recording/names.ts';
import { excerpt } from '../../src/core/text.ts';
import type { Run } from '../../src/line-chat-maker/run.ts';
import { safeEmbed } from '../../src/publish/embed.ts';
import { changeRun } from '../../src/store/runs.ts';
import { store } from '../../src/store/shared.ts';
import type { ShownRun } from '../run/context.ts';
import { RunView } from '../run/RunView.tsx';
import { dateTime, joined } from '../shared/format.ts';
import { t } from '../shared/language.ts';
import { Loading, Problem, Tag } from '../shared/parts.tsx';
import { href } from '../shared/router.ts';
import { addCases } from './bench/draft.ts';
import { CompareDialog } from './ComparePage.tsx';
import { Dialog, type RunDialogProps } from './Dialog.tsx';
import { Field } from './Field.tsx';
import { ReplayDialog } from './replay/ReplayDialog.tsx';
import { deleteWithUndo, downloadHar, downloadRecording, nameRole, saving, supplyPicture } from './run-actions.ts';
import { ShowcaseDialog } from './ShowcaseDialog.tsx';
import { MergeDialog, SplitDialog } from './SplitMerge.tsx';
import { PublishDialog } from './site/PublishDialog.tsx';
import { loadRun, useStored } from './store-hooks.ts';
import { tell } from './toasts.tsx';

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
  replay: ReplayDialog,
  rename: RenameDialog,
  publish: PublishDialog,
  compare: CompareDialog,
  split: SplitDialog,
  merge: MergeDialog,
};

function show(run: Run): ShownRun {
  const { recording } = run;
  return {
    id: recording.id,
    run,
    embed: () => (recording.embed === null ? null : safeEmbed(recording.embed)),
    supplyPicture: (file) => supplyPicture(recording.id, file),
    addToBench(number, script) {
      addCases([{ name: `${excerpt(titleOf(recording), 16)} #${number}`, trap: '', script }]);
      tell({ text: t('Added as a case. Open Bench to run it.', '已加入案例，請到「評測」執行。') });
    },
    nameRole: (role, name) => nameRole(recording, role, name),
  };
}

export function RunPage({ id, path }: { id: string; path: string[] }) {
  const { value: run, error } = useStored(() => loadRun(id), [id], id);
  const [dialog, setDialog] = useState<keyof typeof DIALOGS | null>(null);
  const shown = useMemo(() => run && show(run), [run]);
  const title = run ? excerpt(titleOf(run.recording), 120) : '';
  useEffect(() => {
    document.title = joined(title, 'Crew Recorder');
    return () => {
      document.title = 'Crew Recorder';
    };
  }, [title]);
  if (!run || !shown) return error ? <Problem error={error} /> : <Loading />;

  const { recording } = run;
  const at = startedAt(recording);
  const OpenDialog = dialog && DIALOGS[dialog];
  const opener = (name: keyof typeof DIALOGS, label: string) => (
    <button type="button" class={name === 'publish' ? 'primary' : 'quiet'} onClick={() => setDialog(name)}>
      {label}
    </button>
  );
  return (
    <>
      <div class="stack tight">
        <h1>
          {excerpt(fullTitleOf(recording), 120)}{' '}
          {recording.exchanges.some(({ state }) => state === 'pending') && <Tag tone="good">{t('Live', '進行中')}</Tag>}
        </h1>
        <p class="muted">{joined(at && dateTime(at), recording.page)}</p>
        <div class="row">
          {run.fromApp && opener('publish', t('Publish', '發布'))}
          <button type="button" id="download-recording" onClick={() => downloadRecording(id)}>
            {t('Download recording', '下載錄製檔')}
          </button>
          {run.fromApp && opener('replay', t('Replay', '重播'))}
          {opener('page', t('Standalone page', '獨立網頁'))}
          <button type="button" class="quiet" onClick={() => downloadHar(id)}>
            {t('Save as HAR', '存成 HAR')}
          </button>
          {opener('compare', t('Compare', '比較'))}
          {opener('rename', t('Rename', '重新命名'))}
          {opener('split', t('Split', '拆分'))}
          {opener('merge', t('Merge', '合併'))}
          <button type="button" class="quiet danger" onClick={() => deleteWithUndo([id], href())}>
            {t('Delete', '刪除')}
          </button>
        </div>
      </div>
      <RunView shown={shown} path={path} />
      {OpenDialog && <OpenDialog run={run} onClose={() => setDialog(null)} />}
    </>
  );
}
