import type { ComponentType } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import type { Call } from '../../../src/model/call.ts';
import type { Run } from '../../../src/model/run.ts';
import { readRequest } from '../../../src/providers/writing/request.ts';
import { changedParts, type Fork } from '../../../src/replay/fork.ts';
import { parseWrittenReply } from '../../../src/replay/written-reply.ts';
import { parseJson } from '../../../src/util/json.ts';
import { explain } from '../../../src/util/text.ts';
import type { ForkDialogProps } from '../../host/host.ts';
import { Card, ErrorMessage, Fold, Tag } from '../../shared/components.tsx';
import { Field } from '../../shared/Field.tsx';
import { changeText } from '../../shared/fork-words.ts';
import { t } from '../../shared/language.ts';
import { useSessionState } from '../../shared/session-state.ts';
import { showToast } from '../../shared/toasts.tsx';
import type { RequestForm } from '../try/form.ts';

interface Props {
  run: Run;
  call: Call;
  form: RequestForm;
  draftKey: string;
  ForkDialog: ComponentType<ForkDialogProps>;
}

/** The recorded reply in the form that `parseWrittenReply` reads, with line breaks as a text area gives them. */
function editableReply({ reply: { text, toolCalls } }: Call): string {
  if (toolCalls.length === 0) return text.replace(/\r\n?/g, '\n');
  const calls = toolCalls.map(({ name, arguments: written }) => ({ name, arguments: parseJson(written) ?? written }));
  return JSON.stringify({ text, tool_calls: calls }, null, 2);
}

function readFork(run: Run, call: Call, { request, changes }: RequestForm, typed: string | null) {
  try {
    const reply = typed === null ? undefined : parseWrittenReply(typed, readRequest(request).tools);
    const fork: Fork = { call: call.index, reply, changes };
    return { fork, changed: changedParts(run, fork) };
  } catch (error) {
    return { error: explain(error) };
  }
}

/** Runs the rest of the pipeline with the editor's changes, or with a reply that the user writes. */
export function ForkCard({ run, call, form, draftKey, ForkDialog }: Props) {
  const recorded = useMemo(() => editableReply(call), [call]);
  const [typed, setTyped] = useSessionState<string | null>(`${draftKey} reply`, null);
  const { fork, changed, error } = useMemo(() => readFork(run, call, form, typed), [run, call, form.request, typed]);
  const [isAsking, setAsking] = useState(false);
  const hasFieldError = Object.keys(form.errors).some((name) => name !== 'repeats');
  const title = (
    <>
      <strong>{t('Write the reply yourself', '自己撰寫回覆')}</strong>{' '}
      {typed !== null && <Tag tone="good">{t('Changed', '已修改')}</Tag>}
    </>
  );
  function resetReply() {
    setTyped(null);
    showToast({ text: t('Your reply was removed.', '已移除你寫的回覆。'), undo: () => setTyped(typed) });
  }
  return (
    <Card title={t('Fork', '分支')}>
      <p>
        {t(
          'Your real pipeline runs again with this change. Calls that the change does not reach are replayed for nothing. A changed prompt, tools, model or settings hold for this role from here on.',
          '你的流程會帶著這項修改再執行一次。不受影響的呼叫由錄製檔重播，不花錢。提示、工具、模型和設定的修改，會套用到這個角色之後的每次呼叫。',
        )}
      </p>
      <Fold title={title} open={typed !== null}>
        <Field
          label={t('Reply', '回覆')}
          rows={4}
          value={typed ?? recorded}
          onValue={(text) => setTyped(text === recorded ? null : text)}
        />
        <p class="muted">
          {t('Text, or JSON for tool calls: ', '可以是文字；工具呼叫請寫成 JSON：')}
          <code>{'{"tool_calls": [{"name": "…", "arguments": {}}]}'}</code>
        </p>
      </Fold>
      <ErrorMessage error={error} />
      <div class="row">
        <button type="button" class="primary" disabled={!fork || hasFieldError} onClick={() => setAsking(true)}>
          {t('Fork…', '分支…')}
        </button>
        <button type="button" disabled={Object.keys(form.draft).length === 0} onClick={form.reset}>
          {t('Reset the request', '還原請求')}
        </button>
        {typed !== null && (
          <button type="button" onClick={resetReply}>
            {t('Reset the reply', '還原回覆')}
          </button>
        )}
      </div>
      <p class="muted" role="status">
        {changed && !hasFieldError ? changeText(changed) : t('Fix the marked field first.', '請先修正有錯誤的欄位。')}
      </p>
      {isAsking && fork && <ForkDialog run={run} fork={fork} onClose={() => setAsking(false)} />}
    </Card>
  );
}
