import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import {
  hasMessageList,
  type Layout,
  type MessageGroup,
  messageGroupsOf,
  type NewMessage,
} from '../../../src/providers/writing/message-groups.ts';
import type { RequestParts } from '../../../src/providers/writing/request.ts';
import { excerpt } from '../../../src/util/text.ts';
import { ErrorMessage, Tag } from '../../shared/components.tsx';
import { Field, SelectField } from '../../shared/Field.tsx';
import { t, tr } from '../../shared/language.ts';
import { messageName, newMessageName } from '../results/RequestDiff.tsx';
import { parseLayout } from './draft.ts';
import { fieldProps, type RequestForm } from './form.ts';
import { Part } from './Part.tsx';

const PAGE = 20;

interface Props {
  form: RequestForm;
  messages: RequestParts['messages'];
}

function Added({ message, onChange }: { message: NewMessage; onChange(message: NewMessage): void }) {
  const fields = useRef<HTMLDivElement>(null);
  // A message that was just added is empty, and the user's next step is to write it.
  useEffect(() => {
    if (message.text === '') fields.current?.querySelector('textarea')?.focus();
  }, [message.text === '']);
  return (
    <div ref={fields} class="stack tight">
      <SelectField
        label={t('Who says it', '由誰發言')}
        value={message.role}
        options={['user', 'assistant'].map((role) => [role, role])}
        onValue={(role) => onChange({ ...message, role: role === 'user' ? 'user' : 'assistant' })}
      />
      <Field
        label={tr(newMessageName(message.role))}
        rows={4}
        value={message.text}
        onValue={(text) => onChange({ ...message, text })}
      />
    </div>
  );
}

function Recorded({ form, messages, group, isRemoved }: Props & { group: MessageGroup; isRemoved: boolean }) {
  return group.positions.map((position) => {
    const { role = '', text = '' } = messages[position] ?? {};
    const label = messageName(position, role);
    return isRemoved ? (
      <p key={position} class="muted">
        <s>{tr(label)}</s> <Tag tone="warning">{t('Removed', '已移除')}</Tag>
      </p>
    ) : (
      <Part key={position} form={form} name={`message ${position}`} label={label} hint={excerpt(text, 30)} />
    );
  });
}

export function MessageFields({ form, messages }: Props) {
  const groups = useMemo(() => messageGroupsOf(form.original), [form.original]);
  const [hidden, setHidden] = useState(Math.max(0, groups.length - PAGE));
  const field = fieldProps(form, 'layout');
  const layout = parseLayout(field.value);
  const splice = (at: number, removed: number, ...added: Layout) =>
    field.onValue(JSON.stringify(layout.toSpliced(at, removed, ...added)));
  const button = (text: string, onClick: () => void) => (
    <button type="button" class="quiet" onClick={onClick}>
      {text}
    </button>
  );
  const addAfter = (at: number) =>
    button(t('Add a message below', '在下方加入訊息'), () => splice(at + 1, 0, { role: 'user', text: '' }));

  function draw(entry: Layout[number], at: number) {
    if (!('group' in entry))
      return (
        <div key={`new ${at}`} class="message stack tight">
          <Added message={entry} onChange={(message) => splice(at, 1, message)} />
          <div class="row">
            {button(t('Remove the new message', '移除新訊息'), () => splice(at, 1))}
            {addAfter(at)}
          </div>
        </div>
      );
    const { group: number, isRemoved = false } = entry;
    const group = groups[number];
    if (!group || group.positions.length === 0) return null;
    const remove = group.hasTools ? t('Remove with the tool call', '連同工具呼叫一起移除') : t('Remove', '移除');
    return (
      <div key={number} class="message stack tight">
        <Recorded form={form} messages={messages} group={group} isRemoved={isRemoved} />
        {hasMessageList(form.original) && (
          <div class="row">
            {isRemoved
              ? button(t('Put back', '放回'), () => splice(at, 1, { group: number }))
              : button(remove, () => splice(at, 1, { group: number, isRemoved: true }))}
            {addAfter(at)}
          </div>
        )}
      </div>
    );
  }

  return (
    <>
      {hidden > 0 && (
        <button type="button" onClick={() => setHidden(Math.max(0, hidden - PAGE))}>
          {t(`Earlier messages (${hidden})`, `更早的訊息（${hidden}）`)}
        </button>
      )}
      {layout.map((entry, at) => at >= hidden && draw(entry, at))}
      <ErrorMessage error={form.errors.layout} />
    </>
  );
}
