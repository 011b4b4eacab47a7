import { useState } from 'preact/hooks';
import { expectationHint } from '../../src/experiments/progress.ts';
import { t, tr } from '../shared/language.ts';
import { BenchList } from './BenchList.tsx';
import {
  type DraftHandle,
  EMPTY_DRAFT,
  newDraft,
  planFrom,
  replaceDraft,
  updateDraft,
  whyNotDistinct,
  whyNotReady,
} from './draft.ts';
import { CaseEditor, PromptEditor } from './Editors.tsx';
import { FromRun } from './FromRun.tsx';
import { JudgeEditor } from './JudgeEditor.tsx';
import { StartDialog } from './StartDialog.tsx';

export function DraftEditor({ draft }: { draft: DraftHandle }) {
  const hint = expectationHint(draft.value);
  return (
    <>
      <JudgeEditor draft={draft} />
      <div class="columns">
        <PromptEditor draft={draft} />
        <CaseEditor draft={draft} />
      </div>
      {hint && <p class="note warning">{tr(hint)}</p>}
    </>
  );
}

export function SetupPage() {
  const [isStarting, setStarting] = useState(false);
  const problem = whyNotReady(newDraft.value) ?? whyNotDistinct(newDraft.value);
  return (
    <>
      <h1>{t('Judge bench', '評審評測')}</h1>
      <p>
        {t(
          'A judge is a role that accepts or rejects another role’s work. Before you change its prompt, run the old and the new prompt several times on good and bad cases, and see whether they really differ.',
          '評審是負責通過或退回其他角色成果的角色。修改它的提示之前，先讓新舊提示對好案例和壞案例各評幾次，看看兩者是不是真的有差。',
        )}
      </p>
      <BenchList />
      <FromRun />
      <DraftEditor draft={newDraft} />
      <div class="row">
        <button type="button" class="primary" disabled={problem !== null} onClick={() => setStarting(true)}>
          {t('Run the bench', '執行評測')}
        </button>
        <button
          type="button"
          class="quiet"
          onClick={() => replaceDraft(EMPTY_DRAFT, t('Cleared the form.', '已清空表單。'))}
        >
          {t('Clear', '清除')}
        </button>
        <span class="muted">
          {problem
            ? tr(problem)
            : t('You see the number of calls and their cost before any is made.', '發出呼叫前會先告訴你次數和費用。')}
        </span>
      </div>
      {isStarting && (
        <StartDialog
          subject={planFrom(newDraft.value)}
          onClose={() => setStarting(false)}
          onBegun={(settings) => updateDraft(newDraft, settings)}
        />
      )}
    </>
  );
}
