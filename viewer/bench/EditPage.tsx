import { useMemo, useState } from 'preact/hooks';
import { apiOf, type JudgeBench, type JudgePlan } from '../../src/experiments/bench.ts';
import { type Revision, reviseBench } from '../../src/experiments/revise.ts';
import { sameJson } from '../../src/util/json.ts';
import { explain, say, type Text } from '../../src/util/text.ts';
import { benchTitle } from '../shared/bench-title.ts';
import { t, tr } from '../shared/language.ts';
import { go, href } from '../shared/router.ts';
import { saving } from '../shared/toasts.tsx';
import { discardEdit, draftFor, draftOf, planFrom, whyNotReady } from './draft.ts';
import { DraftEditor } from './SetupPage.tsx';
import { StartDialog } from './StartDialog.tsx';
import { reviseStored } from './stored.ts';

const revisionOf = ({ prompts, cases, passWhen = '' }: JudgePlan): Revision => ({ prompts, cases, passWhen });

function whyNotSaved(bench: JudgeBench, plan: JudgePlan): Text | null {
  if (apiOf(plan) !== apiOf(bench) || !sameJson(plan.template ?? null, bench.template ?? null))
    return say(
      'The API and the request of a saved bench cannot be changed. Run this as a new bench.',
      '評測的 API 和請求無法更改，請另外執行新的評測。',
    );
  try {
    reviseBench(bench, revisionOf(plan));
    return null;
  } catch (error) {
    return explain(error);
  }
}

export function EditPage({ bench }: { bench: JudgeBench }) {
  const draft = useMemo(() => draftFor(bench.id, draftOf(bench)), [bench.id]);
  const [isStarting, setStarting] = useState(false);
  const [plan, unready] = [planFrom(draft.value), whyNotReady(draft.value)];
  const problem = useMemo(() => unready ?? whyNotSaved(bench, plan), [bench, draft.value]);
  const leave = () => {
    go(href('bench', bench.id), true);
    discardEdit(bench.id);
  };
  const save = () => saving(() => reviseStored(bench.id, revisionOf(plan)).then(leave));
  return (
    <>
      <h1>{t(`Edit ${benchTitle(bench)}`, `編輯「${benchTitle(bench)}」`)}</h1>
      <p>
        {t(
          'Changes to names, expectations, score caps, traps and the pass test apply to the saved replies, with no new calls. New prompts and cases are sent when you press Resume.',
          '名稱、預期、上限、陷阱和通過條件會直接套用到已儲存的回覆，不必再呼叫。新加入的提示和案例會在按「繼續」時送出。',
        )}
      </p>
      <DraftEditor draft={draft} />
      {problem && <p class="note warning">{tr(problem)}</p>}
      <div class="row">
        <button type="button" class="primary" disabled={problem !== null} onClick={save}>
          {t('Save', '儲存')}
        </button>
        <button type="button" disabled={unready !== null} onClick={() => setStarting(true)}>
          {t('Run as a new bench', '另外執行新的評測')}
        </button>
        <button type="button" class="quiet" onClick={leave}>
          {t('Discard changes', '捨棄變更')}
        </button>
      </div>
      {isStarting && (
        <StartDialog subject={plan} onClose={() => setStarting(false)} onBegun={() => discardEdit(bench.id)} />
      )}
    </>
  );
}
