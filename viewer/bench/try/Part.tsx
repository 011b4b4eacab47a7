import type { Text } from '../../../src/util/text.ts';
import { ErrorMessage, Fold, Tag } from '../../shared/components.tsx';
import { Field } from '../../shared/Field.tsx';
import { t, tr } from '../../shared/language.ts';
import type { FieldName } from './draft.ts';
import { fieldProps, type RequestForm } from './form.ts';

interface PartProps {
  form: RequestForm;
  name: FieldName;
  label: Text;
  hint?: string;
  open?: boolean;
}

/** One text of the request, in a fold. */
export function Part({ form, name, label, hint, open = false }: PartProps) {
  const field = fieldProps(form, name);
  const isChanged = name in form.draft;
  const title = (
    <>
      <strong>{tr(label)}</strong> {isChanged && <Tag tone="good">{t('Changed', '已修改')}</Tag>}{' '}
      <span class="muted">{hint}</span>
    </>
  );
  return (
    <div class={name === 'tools' || name === 'settings' ? 'try-part json stack tight' : 'try-part stack tight'}>
      <Fold title={title} open={open || isChanged}>
        <Field label={tr(label)} rows={4} {...field} />
      </Fold>
      <ErrorMessage error={form.errors[name]} />
    </div>
  );
}
