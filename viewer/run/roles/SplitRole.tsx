import { useMemo, useState } from 'preact/hooks';
import { type RolePart, splitsOf } from '../../../src/analysis/roles/corrections.ts';
import type { Role } from '../../../src/model/run.ts';
import { excerpt } from '../../../src/util/text.ts';
import { Field, SelectField } from '../../shared/Field.tsx';
import { callCount } from '../../shared/format.ts';
import { t, tr } from '../../shared/language.ts';

const VALUE_LENGTH = 60;

/** Two prompts often open alike, so each is shown from the word in which they first differ. */
function labelsOf(parts: RolePart[]): string[] {
  const [first = '', ...others] = parts.map(({ value }) => value);
  let shared = 0;
  while (shared < first.length && others.every((value) => value[shared] === first[shared])) shared++;
  const start = shared < VALUE_LENGTH / 2 ? 0 : first.lastIndexOf(' ', shared - 1) + 1 || shared;
  return parts.map(({ value, calls }) => {
    const shown = excerpt(`${start > 0 ? '…' : ''}${value.slice(start)}`, VALUE_LENGTH) || t('none', '無');
    return `${shown} · ${callCount(calls.length)}`;
  });
}

export function SplitRole({ role, save }: { role: Role; save(names: Record<string, string>): void }) {
  const splits = useMemo(() => splitsOf(role), [role]);
  const [chosenTrait, chooseTrait] = useState('');
  const [chosenPart, choosePart] = useState('');
  const [name, setName] = useState('');
  const split = splits.find(({ title }) => title.en === chosenTrait) ?? splits[0];
  const part = split?.parts.find(({ nameKey }) => nameKey === chosenPart) ?? split?.parts.at(-1);
  if (!split || !part) return null;
  const labels = labelsOf(split.parts);
  return (
    <form
      class="fields"
      onSubmit={(event) => {
        event.preventDefault();
        save({ [part.nameKey]: name.trim() });
        setName('');
      }}
    >
      <SelectField
        label={t('Tell its calls apart by', '區分呼叫的依據')}
        value={split.title.en}
        options={splits.map(({ title }) => [title.en, tr(title)])}
        onValue={chooseTrait}
      />
      <SelectField
        label={t('Calls to split off', '要拆出的呼叫')}
        value={part.nameKey}
        options={split.parts.map(({ nameKey }, at) => [nameKey, labels[at] ?? ''])}
        onValue={choosePart}
      />
      <Field label={t('Name of the new role', '新角色的名稱')} value={name} onValue={setName} />
      <button type="submit" disabled={!name.trim()}>
        {t('Split the role', '拆分角色')}
      </button>
    </form>
  );
}
