import { useMemo, useState } from 'preact/hooks';
import type { Run } from '../../src/model/run.ts';
import { plural } from '../../src/util/text.ts';
import { loadRun } from '../host/load-run.ts';
import { useRunPicker } from '../run/RunPicker.tsx';
import { Card, ErrorMessage } from '../shared/components.tsx';
import { SelectField } from '../shared/Field.tsx';
import { t, tr } from '../shared/language.ts';
import { route } from '../shared/router.ts';
import { useAsync } from '../shared/use-async.ts';
import { addCases, newDraft } from './draft.ts';
import { inputsOf, likeliestJudge, promptVaries, shortNameOf, takeJudge, usableRoles } from './recorded-judge.ts';

function Roles({ run }: { run: Run }) {
  const roles = useMemo(() => usableRoles(run), [run]);
  const [picked, pick] = useState(() => likeliestJudge(run, roles)?.id);
  const role = roles.find(({ id }) => id === picked);
  const inputs = useMemo(() => (role ? inputsOf(role) : []), [role]);
  if (!role)
    return <p class="muted">{t('This run has no call that can be sent again.', '這次跑程沒有可以重送的呼叫。')}</p>;
  const held = new Set(newDraft.value.cases.map(({ script }) => script));
  const asCases = (scripts: string[]) =>
    scripts.map((script, position) => ({ name: `${shortNameOf(run)} #${position + 1}`, trap: '', script }));
  const newMessages = asCases(inputs).filter(({ script }) => !held.has(script));
  return (
    <>
      <SelectField
        label={t('Role', '角色')}
        value={role.id}
        onValue={pick}
        options={roles.map(({ id, name, calls }) => [
          id,
          `${tr(name)} · ${t(plural(calls.length, 'call'), `${calls.length} 次呼叫`)}`,
        ])}
      />
      {promptVaries(role) && (
        <p class="muted">
          {t(
            'Its system prompt changes from call to call. The bench takes one of them for every case.',
            '它的系統提示每次呼叫都不同。評測只取其中一個，用在所有案例。',
          )}
        </p>
      )}
      <div class="row">
        <button type="button" onClick={() => takeJudge(run, role)}>
          {t('Use as the judge', '當作評審')}
        </button>
        <button type="button" disabled={newMessages.length === 0} onClick={() => addCases(newMessages)}>
          {newMessages.length > 0
            ? t(`Add its inputs as cases (${newMessages.length})`, `把它的輸入加入案例（${newMessages.length}）`)
            : t('Its inputs are already cases', '它的輸入已是案例')}
        </button>
        {asCases(run.app.draftsOf?.(run) ?? []).map((one, position) => (
          <button key={position} type="button" class="quiet" onClick={() => addCases([one])}>
            {t(`Add draft ${position + 1}`, `加入第 ${position + 1} 稿`)}
          </button>
        ))}
      </div>
    </>
  );
}

export function FromRun() {
  const { otherId, picker } = useRunPicker('', t('Run', '跑程'), route.value.query.get('run') ?? '');
  const { value: run, error, loading } = useAsync(async () => (otherId ? loadRun(otherId) : null), [otherId]);
  return (
    <Card title={t('Take from a recorded run', '從錄到的跑程取用')}>
      {picker}
      <ErrorMessage error={error} />
      {run && !loading && <Roles key={otherId} run={run} />}
    </Card>
  );
}
