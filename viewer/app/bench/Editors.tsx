import type { Signal } from '@preact/signals';
import { judgePromptOf } from '../../../src/analysis/run.ts';
import { titleOf } from '../../../src/analysis/titles.ts';
import type { Bytes } from '../../../src/core/bytes.ts';
import { readTextFile } from '../../../src/core/files.ts';
import { excerpt, explain } from '../../../src/core/text.ts';
import { promptFromFile, readCases } from '../../../src/experiments/bench.ts';
import { useAsync } from '../../shared/hooks.ts';
import { t, tr } from '../../shared/language.ts';
import { Card, FileButton, Fold, Problem } from '../../shared/parts.tsx';
import { TextDiff } from '../../shared/TextDiff.tsx';
import { Choice, Field } from '../Field.tsx';
import { bytesOfFile } from '../files.ts';
import { useOtherRun } from '../OtherRun.tsx';
import { loadRun } from '../store-hooks.ts';
import { tell } from '../toasts.tsx';
import { addCases, addPrompt, draftCases, draftPrompts, toCase } from './draft.ts';

function editor<Item>(list: Signal<Item[]>, position: number) {
  return {
    edit(change: Partial<Item>) {
      list.value = list.value.map((item, at) => (at === position ? { ...item, ...change } : item));
    },
    remove() {
      list.value = list.value.toSpliced(position, 1);
    },
  };
}

async function readEach(files: File[], take: (content: Bytes, name: string) => void): Promise<void> {
  for (const file of files) {
    await bytesOfFile(file)
      .then((content) => take(content, file.name))
      .catch((error) => tell({ text: `${file.name}: ${tr(explain(error))}`, isError: true }));
  }
}

export function FromRun() {
  const { otherId, picker } = useOtherRun('', t('Run', '跑程'));
  const { value: run, error } = useAsync(async () => (otherId ? loadRun(otherId) : null), [otherId]);
  const name = run ? excerpt(titleOf(run.recording), 16) : '';
  const prompt = run && judgePromptOf(run);
  const drafts = run?.profile.draftsOf?.(run) ?? [];
  return (
    <Card title={t('Take from a recorded run', '從錄到的跑程取用')}>
      {picker}
      <Problem error={error} />
      <div class="row">
        {prompt && (
          <button type="button" onClick={() => addPrompt({ name, text: prompt })}>
            {t("Add its critic's prompt", '加入它的評審提示')}
          </button>
        )}
        {drafts.map((text, position) => (
          <button
            key={position}
            type="button"
            onClick={() => addCases([{ name: `${name} #${position + 1}`, trap: '', script: text }])}
          >
            {t(`Add draft ${position + 1}`, `加入第 ${position + 1} 稿`)}
          </button>
        ))}
      </div>
    </Card>
  );
}

export function PromptEditor() {
  const prompts = draftPrompts.value;
  return (
    <Card title={t(`Prompts (${prompts.length})`, `提示（${prompts.length}）`)}>
      {prompts.map(({ name, text }, position) => {
        const { edit, remove } = editor(draftPrompts, position);
        return (
          <div key={position} class="message stack tight">
            <Field
              label={t(`Name of prompt ${position + 1}`, `提示 ${position + 1} 的名稱`)}
              value={name}
              onValue={(value) => edit({ name: value })}
            />
            <Field
              label={t(`Text of prompt ${position + 1}`, `提示 ${position + 1} 的內容`)}
              rows={5}
              value={text}
              onValue={(value) => edit({ text: value })}
            />
            {position > 0 && (
              <Fold open title={t('Differences from the first', '與第一個提示的差異')}>
                <TextDiff before={prompts[0]?.text ?? ''} after={text} />
              </Fold>
            )}
            <div class="row">
              <button type="button" onClick={() => addPrompt({ name, text })}>
                {t('Make a variant', '複製來修改')}
              </button>
              <button type="button" class="danger" onClick={remove}>
                {t('Remove', '移除')}
              </button>
            </div>
          </div>
        );
      })}
      <FileButton
        label={t('Add text files', '加入文字檔')}
        accept=".txt,.md"
        multiple
        onFiles={(files) => readEach(files, (content, name) => addPrompt(promptFromFile(name, readTextFile(content))))}
      />
    </Card>
  );
}

export function CaseEditor() {
  const cases = draftCases.value;
  const expectations: [string, string][] = [
    ['', t('No expectation', '沒有預期')],
    ['pass', t('Should pass', '應該通過')],
    ['fail', t('Should fail', '應該退件')],
  ];
  return (
    <Card title={t(`Cases (${cases.length})`, `案例（${cases.length}）`)}>
      {cases.map((one, position) => {
        const { edit, remove } = editor(draftCases, position);
        const number = position + 1;
        return (
          <div key={position} class="message stack tight">
            <Field
              label={t(`Name of case ${number}`, `案例 ${number} 的名稱`)}
              value={one.name}
              onValue={(name) => edit({ name })}
            />
            <Field
              label={t(`Script of case ${number}`, `案例 ${number} 的劇本`)}
              rows={3}
              value={one.script}
              onValue={(script) => edit({ script })}
            />
            <div class="fields">
              <Choice
                label={t(`Case ${number} expects`, `案例 ${number} 的預期`)}
                value={one.expect ?? ''}
                options={expectations}
                onValue={(value) => edit({ expect: value === 'pass' || value === 'fail' ? value : undefined })}
              />
              <Field
                label={t(`Caps of case ${number}`, `案例 ${number} 的分數上限`)}
                placeholder="real=3"
                value={one.caps}
                onValue={(caps) => edit({ caps })}
              />
            </div>
            {!toCase(one) && (
              <p class="note error">{t('Write caps as “real=3, form=4”.', '上限請寫成「real=3, form=4」。')}</p>
            )}
            <div>
              <button type="button" class="danger" onClick={remove}>
                {t('Remove', '移除')}
              </button>
            </div>
          </div>
        );
      })}
      <div class="row">
        <button
          type="button"
          onClick={() =>
            addCases([{ name: t(`Case ${cases.length + 1}`, `案例 ${cases.length + 1}`), trap: '', script: '' }])
          }
        >
          {t('Paste a script', '貼上劇本')}
        </button>
        <FileButton
          label={t('Add a cases file', '加入案例檔')}
          accept=".json"
          multiple
          onFiles={(files) => readEach(files, (content) => addCases(readCases(content)))}
        />
      </div>
    </Card>
  );
}
