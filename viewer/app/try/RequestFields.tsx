import { useMemo, useState } from 'preact/hooks';
import { excerpt, type Text } from '../../../src/core/text.ts';
import { partsOf } from '../../../src/providers/request.ts';
import type { ApiRequest } from '../../../src/providers/types.ts';
import { messageName, PART_NAMES } from '../../bench/RequestDiff.tsx';
import { t, tr } from '../../shared/language.ts';
import { Fold, Problem, Tag } from '../../shared/parts.tsx';
import { Field } from '../Field.tsx';
import type { Draft, FieldName, Reading } from './draft.ts';

const LAST_MESSAGES = 20;
const [MIN_ROWS, MAX_ROWS] = [4, 18];
const ROW_LENGTH = 50;

export interface Form {
  recorded: Draft;
  draft: Draft;
  errors: Reading['errors'];
  type(name: FieldName, text: string): void;
}

export const bound = ({ recorded, draft, type }: Form, name: FieldName) => ({
  value: draft[name] ?? recorded[name] ?? '',
  onValue: (text: string) => type(name, text),
});

interface PartProps {
  form: Form;
  name: FieldName;
  label: Text;
  hint?: string;
  open?: boolean;
}

function Part({ form, name, label, hint, open = false }: PartProps) {
  const field = bound(form, name);
  const isChanged = name in form.draft;
  const lines = Math.max(field.value.split('\n').length + 1, Math.ceil(field.value.length / ROW_LENGTH));
  const title = (
    <>
      <strong>{tr(label)}</strong> {isChanged && <Tag tone="good">{t('Changed', '已修改')}</Tag>}{' '}
      <span class="muted">{hint}</span>
    </>
  );
  return (
    <div class={name === 'tools' || name === 'settings' ? 'try-part json stack tight' : 'try-part stack tight'}>
      <Fold title={title} open={open || isChanged}>
        <Field label={tr(label)} rows={Math.min(MAX_ROWS, Math.max(MIN_ROWS, lines))} {...field} />
      </Fold>
      <Problem error={form.errors[name]} />
    </div>
  );
}

export function RequestFields({ request, form }: { request: ApiRequest; form: Form }) {
  const { messages, tools, settings } = useMemo(() => partsOf(request), [request]);
  const [shown, setShown] = useState(LAST_MESSAGES);
  const hidden = messages.length - shown;
  return (
    <>
      <Part form={form} name="system" label={PART_NAMES.system} open />
      <Part form={form} name="tools" label={PART_NAMES.tools} hint="JSON" open={tools.length > 0} />
      {hidden > 0 && (
        <button type="button" onClick={() => setShown(shown + LAST_MESSAGES)}>
          {t(`Earlier messages (${hidden})`, `更早的訊息（${hidden}）`)}
        </button>
      )}
      {messages.map(
        ({ role, text }, position) =>
          position >= hidden && (
            <Part
              key={position}
              form={form}
              name={`message ${position}`}
              label={messageName(position, role)}
              hint={excerpt(text, 30)}
            />
          ),
      )}
      <Part form={form} name="settings" label={PART_NAMES.settings} hint={excerpt(JSON.stringify(settings), 50)} />
      <Field label={tr(PART_NAMES.model)} {...bound(form, 'model')} />
      <Problem error={form.errors.model} />
    </>
  );
}
