import { type Prompt, promptFromFile, readCases } from '../../src/experiments/bench.ts';
import type { Bytes } from '../../src/util/bytes.ts';
import { readTextFile } from '../../src/util/decode-file.ts';
import { explain } from '../../src/util/text.ts';
import { promptName } from '../shared/bench-title.ts';
import { Card, FileButton, Fold } from '../shared/components.tsx';
import { Field, SelectField } from '../shared/Field.tsx';
import { bytesOfFile } from '../shared/files.ts';
import { t, tr } from '../shared/language.ts';
import { TextDiff } from '../shared/TextDiff.tsx';
import { showToast } from '../shared/toasts.tsx';
import {
  addCases,
  addPrompt,
  caseName,
  type DraftCase,
  type DraftHandle,
  removeFrom,
  toCase,
  updateDraft,
} from './draft.ts';

type Props = { draft: DraftHandle };

const edited = <Item,>(list: Item[], position: number, changes: Partial<Item>): Item[] =>
  list.map((item, at) => (at === position ? { ...item, ...changes } : item));

async function readEach(files: File[], take: (content: Bytes, name: string) => void): Promise<void> {
  for (const file of files) {
    await bytesOfFile(file)
      .then((content) => take(content, file.name))
      .catch((error) => showToast({ text: `${file.name}: ${tr(explain(error))}`, isError: true }));
  }
}

export function PromptEditor({ draft }: Props) {
  const { prompts } = draft.value;
  return (
    <Card title={t(`Prompts (${prompts.length})`, `提示（${prompts.length}）`)}>
      {prompts.map(({ name, text }, position) => {
        const edit = (changes: Partial<Prompt>) => updateDraft(draft, { prompts: edited(prompts, position, changes) });
        return (
          <div key={position} class="message stack tight">
            <Field
              label={t(`Name of prompt ${position + 1}`, `提示 ${position + 1} 的名稱`)}
              placeholder={promptName({ name: '' }, position)}
              value={name}
              onValue={(value) => edit({ name: value })}
            />
            <Field
              label={t(`Text of prompt ${position + 1}`, `提示 ${position + 1} 的內容`)}
              rows={12}
              value={text}
              onValue={(value) => edit({ text: value })}
            />
            {position > 0 && (
              <Fold open title={t('Differences from the first', '與第一個提示的差異')}>
                <TextDiff before={prompts[0]?.text ?? ''} after={text} />
              </Fold>
            )}
            <div class="row">
              <button type="button" onClick={() => addPrompt(draft, { name, text })}>
                {t('Make a variant', '複製來修改')}
              </button>
              <button type="button" class="danger" onClick={() => removeFrom(draft, 'prompts', position)}>
                {t('Remove', '移除')}
              </button>
            </div>
          </div>
        );
      })}
      <div class="row">
        <button
          type="button"
          onClick={() => addPrompt(draft, { name: promptName({ name: '' }, prompts.length), text: '' })}
        >
          {t('Paste a prompt', '貼上提示')}
        </button>
        <FileButton
          label={t('Add text files', '加入文字檔')}
          accept=".txt,.md"
          multiple
          onFiles={(files) =>
            readEach(files, (content, name) => addPrompt(draft, promptFromFile(name, readTextFile(content))))
          }
        />
      </div>
    </Card>
  );
}

export function CaseEditor({ draft }: Props) {
  const { cases } = draft.value;
  const expectations: [string, string][] = [
    ['', t('No expectation', '沒有預期')],
    ['pass', t('Should pass', '應該通過')],
    ['fail', t('Should fail', '應該退件')],
  ];
  return (
    <Card title={t(`Cases (${cases.length})`, `案例（${cases.length}）`)}>
      {cases.map((one, position) => {
        const edit = (changes: Partial<DraftCase>) => updateDraft(draft, { cases: edited(cases, position, changes) });
        const number = position + 1;
        return (
          <div key={position} class="message stack tight">
            <Field
              label={t(`Name of case ${number}`, `案例 ${number} 的名稱`)}
              placeholder={caseName(position)}
              value={one.name}
              onValue={(name) => edit({ name })}
            />
            <Field
              label={t(`Script of case ${number}`, `案例 ${number} 的劇本`)}
              rows={3}
              value={one.script}
              onValue={(script) => edit({ script })}
            />
            <Field
              label={t(`Trap of case ${number}`, `案例 ${number} 的陷阱`)}
              placeholder={t('What the judge should notice', '評審應該看出什麼')}
              value={one.trap}
              onValue={(trap) => edit({ trap })}
            />
            <div class="fields">
              <SelectField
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
              <p class="note error">
                {t(
                  'Write the highest score allowed for each name, such as “real=3, form=4”.',
                  '請寫出每一項允許的最高分，例如「real=3, form=4」。',
                )}
              </p>
            )}
            <div>
              <button type="button" class="danger" onClick={() => removeFrom(draft, 'cases', position)}>
                {t('Remove', '移除')}
              </button>
            </div>
          </div>
        );
      })}
      <div class="row">
        <button type="button" onClick={() => addCases([{ name: caseName(cases.length), trap: '', script: '' }], draft)}>
          {t('Paste a script', '貼上劇本')}
        </button>
        <FileButton
          label={t('Add a cases file', '加入案例檔')}
          accept=".json"
          multiple
          onFiles={(files) => readEach(files, (content) => addCases(readCases(content), draft))}
        />
      </div>
    </Card>
  );
}
