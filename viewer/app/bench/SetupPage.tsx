import { useState } from 'preact/hooks';
import { plannedCalls } from '../../../src/bench/bench.ts';
import { benchTitle } from '../../bench/title.ts';
import { dateTime, joined } from '../../shared/format.ts';
import { t } from '../../shared/language.ts';
import { Card, Problem } from '../../shared/parts.tsx';
import { href } from '../../shared/router.ts';
import { useStored } from '../store-hooks.ts';
import { draftCases, draftPrompts, toCase } from './draft.ts';
import { CaseEditor, FromRun, PromptEditor } from './Editors.tsx';
import { StartDialog } from './StartDialog.tsx';
import { loadBenches } from './stored.ts';

export function SetupPage() {
  const { value: benches = [], error } = useStored(loadBenches, []);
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
      <Problem error={error} />
      {benches.length > 0 && (
        <Card title={t('Results', '評測結果')}>
          <ul class="plain call-list">
            {benches.map((bench) => (
              <li key={bench.id} class="call-line">
                <a href={href('bench', bench.id)}>{benchTitle(bench)}</a>
                <span class="muted">
                  {joined(dateTime(bench.at), bench.model, `${bench.trials.length}/${plannedCalls(bench)}`)}
                </span>
              </li>
            ))}
          </ul>
        </Card>
      )}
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
