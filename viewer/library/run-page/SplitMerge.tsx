import { useState } from 'preact/hooks';
import { actionName } from '../../../src/apps/index.ts';
import { countsAsCall } from '../../../src/model/call.ts';
import { GENERAL_APP } from '../../../src/model/general-app.ts';
import type { Run } from '../../../src/model/run.ts';
import { withActions } from '../../../src/model/run.ts';
import { userText } from '../../../src/providers/calls.ts';
import { excerpt } from '../../../src/util/text.ts';
import { ability, source } from '../../host/host.ts';
import { loadRun } from '../../host/load-run.ts';
import type { Regrouping } from '../../host/source.ts';
import { callName } from '../../run/CallLine.tsx';
import { useRunPicker } from '../../run/RunPicker.tsx';
import { Dialog, type RunDialogProps } from '../../shared/Dialog.tsx';
import { SelectField } from '../../shared/Field.tsx';
import { callCount, joined } from '../../shared/format.ts';
import { t, tr } from '../../shared/language.ts';
import { go, href, route } from '../../shared/router.ts';
import { saving, showToast } from '../../shared/toasts.tsx';
import { undoRegrouping } from './Regroupings.tsx';

/** The source regroups by action, and a run that another tool recorded has none until they are worked out. */
async function prepare(id: string): Promise<void> {
  const run = await loadRun(id);
  if (run.recording.actions.length === 0) await ability(source.regrouping).saveActions(withActions(run));
}

function showWithUndo(regrouping: Regrouping, runId: string, text: string): void {
  go(href('run', runId), regrouping.kind === 'merge');
  showToast({ text, topic: regrouping.id, undo: () => undoRegrouping(regrouping) });
}

type Option = [value: string, label: string];

function actionOptions(run: Run): Option[] {
  const { actions, exchanges } = withActions(run);
  return actions.map(({ kind, topic }, position) => {
    const calls = exchanges.filter(countsAsCall).filter(({ action }) => action === position).length;
    return [String(position), joined(`${position + 1}. ${tr(actionName(kind))}`, callCount(calls), excerpt(topic, 20))];
  });
}

function callOptions({ calls, roles }: Run): Option[] {
  const names = new Map(roles.flatMap((role) => role.calls.map((call) => [call, tr(role.name)])));
  return calls.map((call) => [
    String(call.index),
    joined(callName(call), names.get(call), excerpt(userText(call), 30)),
  ]);
}

export function SplitDialog({ run, onClose }: RunDialogProps) {
  const { id } = run.recording;
  // A known app's run is split between the user's actions. Any other run is split between calls.
  const isByCall = run.app === GENERAL_APP;
  const options = (isByCall ? callOptions(run) : actionOptions(run)).slice(1);
  const [view, shownCall] = route.value.path.slice(2);
  const [at, setAt] = useState((isByCall && view === 'calls' && run.calls[Number(shownCall) - 1] && shownCall) || '1');
  const split = () =>
    saving(async () => {
      await prepare(id);
      const { splitAtCall, splitAtAction } = ability(source.regrouping);
      const regrouping = await (isByCall ? splitAtCall : splitAtAction)(id, Number(at));
      showWithUndo(regrouping, regrouping.runIds[1], t('Split into two runs.', '已拆成兩次跑程。'));
    });
  return (
    <Dialog
      title={t('Split this run', '拆分這次跑程')}
      confirm={t('Split', '拆分')}
      ready={options.length > 0}
      onConfirm={split}
      onClose={onClose}
    >
      {options.length > 0 ? (
        <SelectField
          label={t('The second run begins with', '第二次跑程從這裡開始')}
          value={at}
          options={options}
          onValue={setAt}
        />
      ) : (
        <p>{t('This run has only one part, so it cannot be split.', '這次跑程只有一個段落，沒有可以拆分的地方。')}</p>
      )}
    </Dialog>
  );
}

export function MergeDialog({
  run: {
    recording: { id },
  },
  onClose,
}: RunDialogProps) {
  const { otherId = '', picker } = useRunPicker(id);
  const merge = () =>
    saving(async () => {
      await prepare(id);
      await prepare(otherId);
      const regrouping = await ability(source.regrouping).merge(id, otherId);
      showWithUndo(regrouping, regrouping.runIds[0], t('Merged into one run.', '已合併成一次跑程。'));
    });
  return (
    <Dialog
      title={t('Merge two runs', '合併兩次跑程')}
      confirm={t('Merge', '合併')}
      ready={otherId !== ''}
      onConfirm={merge}
      onClose={onClose}
    >
      {picker}
      <p class="muted">
        {t(
          'The merged run starts with the earlier run and keeps its name. Its result is that of the later run.',
          '較早的跑程排在前面並沿用它的名稱；成品以較晚的那一次為準。',
        )}
      </p>
    </Dialog>
  );
}
