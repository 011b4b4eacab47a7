import type { ComponentType } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Run } from '../../../src/model/run.ts';
import type { RunDialogs } from '../../host/host.ts';
import { host, source } from '../../host/host.ts';
import type { RunRow } from '../../host/source.ts';
import type { RunDialogProps } from '../../shared/Dialog.tsx';
import { t } from '../../shared/language.ts';
import { lazyComponent } from '../../shared/lazy-component.tsx';
import { Menu, type MenuItem } from '../../shared/Menu.tsx';
import { go, href } from '../../shared/router.ts';

const StandalonePageDialog = lazyComponent(() => import('../../run/StandalonePageDialog.tsx'), 'StandalonePageDialog');

const DIALOGS = {
  page: ({ run, onClose }: RunDialogProps) => <StandalonePageDialog ids={[run.recording.id]} onClose={onClose} />,
  rename: lazyComponent(() => import('./RenameDialog.tsx'), 'RenameDialog'),
  compare: lazyComponent(() => import('../compare/CompareDialog.tsx'), 'CompareDialog'),
  split: lazyComponent(() => import('./SplitMerge.tsx'), 'SplitDialog'),
  merge: lazyComponent(() => import('./SplitMerge.tsx'), 'MergeDialog'),
};

type DialogName = keyof typeof DIALOGS | keyof RunDialogs;

const actions = () => import('./run-actions.ts');

/** A run in the bin can only be downloaded. */
export function RunActions({ run, row }: { run: Run; row: RunRow }) {
  const { id } = row;
  const isBinned = row.deletedAt !== undefined;
  const [dialog, setDialog] = useState<DialogName | null>(null);
  useEffect(() => {
    if (isBinned) setDialog(null);
  }, [isBinned]);
  const dialogs: Partial<Record<DialogName, ComponentType<RunDialogProps>>> = {
    ...DIALOGS,
    ...host.runDialogs?.(run),
  };
  const OpenDialog = dialog && dialogs[dialog];
  const opener = (wanted: DialogName, name: string): MenuItem => ({ name, choose: () => setDialog(wanted) });
  const har = { name: t('Save as HAR', '存成 HAR'), choose: async () => (await actions()).downloadHar(id) };
  const groups: MenuItem[][] = [
    [opener('page', t('Standalone page', '獨立網頁')), har],
    [
      ...(dialogs.replay ? [opener('replay', t('Replay', '重播'))] : []),
      opener('compare', t('Compare', '比較')),
      { name: t('Checks', '檢查'), choose: () => go(href('run', id, 'checks')) },
      { name: t('Test a judge’s prompt', '評測評審的提示'), choose: () => go(`${href('bench')}?run=${id}`) },
    ],
    [
      opener('rename', t('Rename', '重新命名')),
      ...(source.regrouping ? [opener('split', t('Split', '拆分')), opener('merge', t('Merge', '合併'))] : []),
    ],
    source.bin
      ? [
          {
            name: t('Delete', '刪除'),
            isDanger: true,
            choose: async () => (await import('../bin/deleting.tsx')).deleteWithUndo([row], href()),
          },
        ]
      : [],
  ];
  return (
    <div class="row run-actions">
      {!isBinned && dialogs.publish && (
        <button type="button" class="primary" onClick={() => setDialog('publish')}>
          {t('Publish', '發布')}
        </button>
      )}
      <button type="button" id="download-recording" onClick={async () => (await actions()).downloadRecording(id)}>
        {t('Download recording', '下載錄製檔')}
      </button>
      <Menu label={t('More', '更多')} groups={isBinned ? [[har]] : groups} />
      {OpenDialog && <OpenDialog run={run} onClose={() => setDialog(null)} />}
    </div>
  );
}
