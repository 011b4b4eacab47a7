import { useState } from 'preact/hooks';
import { readVerdict } from '../../src/analysis/verdicts/read-verdict.ts';
import { excerpt } from '../../src/util/text.ts';
import { ErrorMessage } from '../shared/components.tsx';
import { Field, SelectField } from '../shared/Field.tsx';
import { LongText } from '../shared/LongText.tsx';
import { t } from '../shared/language.ts';
import { fieldsIn, passesTest, problemWithTest, testFor } from './pass-fields.ts';

const MOST_FIELDS = 60;

const readingName = (pass: boolean | null) =>
  pass === null ? t('unreadable', '無法解讀') : pass ? t('passes', '通過') : t('rejects', '退件');

interface Props {
  /** The judge's actual replies. A pasted prompt that has not been run has none. */
  replies: string[];
  value: string;
  onValue(passWhen: string): void;
}

/**
 * Edits the pass test, which is typed or built by clicking a field of a reply, and shows how it classifies the replies.
 */
export function PassPicker({ replies, value, onValue }: Props) {
  const [picked, pick] = useState<number | null>(null);
  const problem = problemWithTest(value);
  const readings = replies.map((reply) =>
    problem ? null : value.trim() ? passesTest(value, reply) : (readVerdict(reply)?.pass ?? null),
  );
  const shown =
    picked ??
    Math.max(
      0,
      replies.findIndex((reply) => fieldsIn(reply).length > 0),
    );
  const reply = replies[shown];
  const fields = fieldsIn(reply ?? '').slice(0, MOST_FIELDS);
  const [passed, rejected, unread] = [true, false, null].map((kind) => readings.filter((one) => one === kind).length);
  return (
    <>
      {replies.length > 1 && (
        <SelectField
          label={t('A real reply', '實際的回覆')}
          value={String(shown)}
          onValue={(position) => pick(Number(position))}
          options={replies.map((text, position) => [
            String(position),
            `${position + 1} · ${readingName(readings[position] ?? null)} · ${excerpt(text, 40)}`,
          ])}
        />
      )}
      {fields.length > 0 && (
        <fieldset class="reply-fields">
          <legend>{t('Click the field that says whether it passed', '點選代表是否通過的欄位')}</legend>
          {fields.map((field) => (
            <button
              key={field.path}
              type="button"
              aria-pressed={value.split(/[=!<>≠≥≤]/)[0]?.trim() === field.path}
              onClick={() => onValue(testFor(field))}
            >
              <strong>{field.path}</strong>: {excerpt(JSON.stringify(field.value), 60)}
            </button>
          ))}
        </fieldset>
      )}
      {reply !== undefined && fields.length === 0 && (
        <>
          <p class="note warning">
            {t('This reply is not JSON, so it has no field to choose.', '這則回覆沒有 JSON，所以沒有欄位可以點選。')}
          </p>
          <LongText text={reply} prose preview={200} />
        </>
      )}
      <Field
        label={t('Passes when', '通過條件')}
        placeholder="ok, verdict=accept, score>=4"
        value={value}
        onValue={onValue}
      />
      <ErrorMessage error={problem} />
      {!value.trim() && (
        <p class="muted">
          {t(
            'If you leave this empty, only replies with “scores” and “pass” fields can be read.',
            '留空時，只能解讀含有「scores」與「pass」的判決。',
          )}
        </p>
      )}
      {replies.length > 0 && !problem && (
        <p class={unread ? 'note warning' : 'note'} role="status">
          {t(
            `Of the replies so far: ${passed} passed, ${rejected} rejected, ${unread} unreadable.`,
            `目前的回覆中：${passed} 則通過、${rejected} 則退件、${unread} 則無法解讀。`,
          )}
        </p>
      )}
    </>
  );
}
