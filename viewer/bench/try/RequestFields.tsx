import { useMemo } from 'preact/hooks';
import { partsOf } from '../../../src/providers/writing/request.ts';
import { excerpt } from '../../../src/util/text.ts';
import { ErrorMessage } from '../../shared/components.tsx';
import { Field } from '../../shared/Field.tsx';
import { tr } from '../../shared/language.ts';
import { PART_NAMES } from '../results/RequestDiff.tsx';
import { fieldProps, type RequestForm } from './form.ts';
import { MessageFields } from './MessageFields.tsx';
import { Part } from './Part.tsx';

/** The editor of a request, in any API. `useRequestForm` gives its form. */
export function RequestFields({ form }: { form: RequestForm }) {
  const { messages, tools, settings } = useMemo(() => partsOf(form.original), [form.original]);
  return (
    <>
      <Part form={form} name="system" label={PART_NAMES.system} open />
      <Part form={form} name="tools" label={PART_NAMES.tools} hint="JSON" open={tools.length > 0} />
      <MessageFields form={form} messages={messages} />
      <Part form={form} name="settings" label={PART_NAMES.settings} hint={excerpt(JSON.stringify(settings), 50)} />
      <Field label={tr(PART_NAMES.model)} {...fieldProps(form, 'model')} />
      <ErrorMessage error={form.errors.model} />
    </>
  );
}
