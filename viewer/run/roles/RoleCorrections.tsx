// Lets the user name a role, merge it with another, or split it.

import { useEffect, useState } from 'preact/hooks';
import { isSplitOff, namesFor } from '../../../src/analysis/roles/corrections.ts';
import type { Role, Run } from '../../../src/model/run.ts';
import { Fold } from '../../shared/components.tsx';
import { SelectField } from '../../shared/Field.tsx';
import { t, tr } from '../../shared/language.ts';
import { useSessionState } from '../../shared/session-state.ts';
import { useRun } from '../context.ts';
import { SplitRole } from './SplitRole.tsx';

interface Props {
  role: Role;
  save(names: Record<string, string>): void;
}

/** An app's plug-in knows its own roles, so only the others can be wrong. */
const isInferred = ({ app }: Run, role: Role) => !app.roles?.some(({ id }) => id === role.id);

function NameField({ role, save }: Props) {
  const saved = role.givenName;
  const [name, setName] = useSessionState(`role name ${useRun().id} ${role.nameKey}`, saved);
  useEffect(() => {
    if (name.trim() === saved) setName(null);
  }, [saved]);
  const submit = (typed: string) => typed.trim() !== saved && save(namesFor(role, typed.trim()));
  return (
    <>
      <label>
        {t('Name this role', '為這個角色命名')}
        <input
          value={name}
          onInput={({ currentTarget }) => setName(currentTarget.value)}
          onChange={({ currentTarget }) => submit(currentTarget.value)}
        />
      </label>
      {/* A name that a reload brought back raises no change event. */}
      {name.trim() !== saved && (
        <button type="button" onClick={() => submit(name)}>
          {t('Save the name', '儲存名稱')}
        </button>
      )}
    </>
  );
}

function MergeRole({ role, save }: Props) {
  const { run } = useRun();
  const others = run.roles.filter((other) => other !== role && isInferred(run, other));
  const [chosenId, choose] = useState('');
  const target = others.find(({ id }) => id === chosenId) ?? others[0];
  if (!target) return null;
  const name = target.givenName || tr(target.name);
  return (
    <div class="fields">
      <SelectField
        label={t('It is the same role as', '它和這個角色相同')}
        value={target.id}
        options={others.map((other) => [other.id, tr(other.name)])}
        onValue={choose}
      />
      <button type="button" onClick={() => save({ ...namesFor(target, name), ...namesFor(role, name) })}>
        {t('Merge the roles', '合併角色')}
      </button>
    </div>
  );
}

function UndoCorrection({ role, save }: Props) {
  const isMerged = role.mergedFrom.length > 0;
  if (!isMerged && !isSplitOff(role)) return null;
  const members = role.mergedFrom.map(({ name }) => tr(name));
  return (
    <div class="row">
      <span class="muted">
        {isMerged
          ? t(`You merged it from: ${members.join(', ')}.`, `你用這些角色合併而成：${members.join('、')}。`)
          : t('You split it off from another role.', '你從另一個角色拆出了它。')}
      </span>
      <button type="button" onClick={() => save(namesFor(role, ''))}>
        {isMerged ? t('Undo the merge', '取消合併') : t('Undo the split', '取消拆分')}
      </button>
    </div>
  );
}

/** Draws nothing where the run cannot be changed. */
export function RoleCorrections({ role }: { role: Role }) {
  const { run, nameRoles: save } = useRun();
  if (!save || !isInferred(run, role)) return null;
  return (
    <div class="stack tight">
      <NameField role={role} save={save} />
      <UndoCorrection role={role} save={save} />
      <Fold title={t('Merge or split this role', '合併或拆分這個角色')}>
        <MergeRole role={role} save={save} />
        <SplitRole role={role} save={save} />
        <p class="muted">{t('A correction also holds for later runs.', '修正也會套用到之後的跑程。')}</p>
      </Fold>
    </div>
  );
}
