import { useState } from 'preact/hooks';
import { t } from '../../shared/language.ts';
import { BenchList } from './BenchList.tsx';
import { draftCases, draftPrompts, toCase } from './draft.ts';
import { CaseEditor, FromRun, PromptEditor } from './Editors.tsx';
import { StartDialog } from './StartDialog.tsx';

export function SetupPage() {
  const [isStarting, setStarting] = useState(false);
  const prompts = draftPrompts.value;
  const cases = draftCases.value.flatMap((one) => toCase(one) ?? []);
  const texts = [...prompts.map(({ text }) => text), ...cases.map(({ script }) => script)];
  const isReady =
    prompts.length > 0 &&
    cases.length > 0 &&
    cases.length === draftCases.value.length &&
    texts.every((text) => text.trim());
  return (
    <>
      <h1>{t('Judge bench', '評審評測')}</h1>
      <p>
        {t(
          'Before you change the critic, run the old and the new prompt several times over bad scripts and good ones, and see whether they really differ.',
          '修改評審之前，先讓新舊提示對壞劇本和好劇本各評幾次，看看兩者是不是真的有差。',
        )}
      </p>
      <BenchList />
      <FromRun />
      <div class="columns">
        <PromptEditor />
        <CaseEditor />
      </div>
      <div class="row">
        <button type="button" class="primary" disabled={!isReady} onClick={() => setStarting(true)}>
          {t('Run the bench', '執行評測')}
        </button>
        <span class="muted">
          {isReady
            ? t('You see the number of calls before any is made.', '發出呼叫前會先告訴你次數。')
            : t(
                'It needs a prompt and a case, and none of them empty.',
                '至少需要一個提示和一個案例，而且內容不能是空的。',
              )}
        </span>
      </div>
      {isStarting && <StartDialog subject={{ prompts, cases }} onClose={() => setStarting(false)} />}
    </>
  );
}
