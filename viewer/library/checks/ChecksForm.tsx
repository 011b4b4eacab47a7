import { spendingOf, unpricedCalls } from '../../../src/analysis/checks/budget.ts';
import { writeChecks } from '../../../src/analysis/checks/file.ts';
import { hintsOf, rulesOf } from '../../../src/analysis/findings/index.ts';
import { atLeast } from '../../../src/analysis/tokens/at-least.ts';
import { tokenSumOf } from '../../../src/analysis/tokens/sum.ts';
import { RULES } from '../../../src/apps/index.ts';
import { readChecksFile } from '../../../src/apps/read-checks.ts';
import { BUDGETS, type Budget, type Checks } from '../../../src/model/checks.ts';
import type { Run } from '../../../src/model/run.ts';
import { sameJson } from '../../../src/util/json.ts';
import { count, say, type Text } from '../../../src/util/text.ts';
import { source } from '../../host/host.ts';
import type { SavedChecks } from '../../host/source.ts';
import { Card, FileButton, Tag } from '../../shared/components.tsx';
import { Field } from '../../shared/Field.tsx';
import { bytesOfFile, download } from '../../shared/files.ts';
import { t, tr } from '../../shared/language.ts';
import { go, href } from '../../shared/router.ts';
import { useSessionState } from '../../shared/session-state.ts';
import { saving, showToast, withProgress } from '../../shared/toasts.tsx';
import { type ChecksFormValues, formOf, readForm } from './form.ts';
import { ProblemAt, RoleEntries } from './RoleEntries.tsx';

interface Draft {
  form: ChecksFormValues;
  /** The saved checks when editing began, to detect a save from another tab. */
  base: Checks;
}

const BUDGET_NAMES: Record<Budget, Text> = {
  tokens: say('Tokens', 'Token 數'),
  calls: say('Calls', '呼叫次數'),
  seconds: say('Seconds in calls', '呼叫秒數'),
  dollars: say('US dollars', '美元'),
};

function spentWords(run: Run, budget: Budget): string {
  const spent = spendingOf(run)[budget];
  const isPartial =
    budget === 'dollars' ? unpricedCalls(run) > 0 : budget === 'tokens' && tokenSumOf(run.calls).unknown > 0;
  if (spent === null || (isPartial && spent === 0)) return t('This run: unknown', '這次跑程：不明');
  const { en, zh } = atLeast({ en: count(spent), zh: count(spent) }, isPartial);
  return t(`This run: ${en}`, `這次跑程：${zh}`);
}

interface RuleChoicesProps {
  title: string;
  rules: string[];
  chosen: string[];
  onChange(chosen: string[]): void;
}

function RuleChoices({ title, rules, chosen, onChange }: RuleChoicesProps) {
  const offered = new Set([...chosen, ...rules]);
  if (offered.size === 0) return null;
  return (
    <Card title={title}>
      <div class="columns rule-choices">
        {RULES.filter(({ id }) => offered.has(id)).map(({ id, title }) => (
          <label key={id} class="check">
            <input
              type="checkbox"
              checked={chosen.includes(id)}
              onChange={({ currentTarget }) =>
                onChange(currentTarget.checked ? [...chosen, id] : chosen.filter((other) => other !== id))
              }
            />
            <span>
              {tr(title)} <small class="muted">{id}</small>
            </span>
          </label>
        ))}
      </div>
    </Card>
  );
}

/** The checks that apply to a run. The run supplies the roles to pick and the figures to go by. */
export function ChecksForm({ run, savedChecks }: { run: Run; savedChecks: SavedChecks }) {
  const { checks: saved, scope, appliesTo } = savedChecks;
  const { id } = run.recording;
  const runAddress = href('run', id);
  const [draft, setDraft] = useSessionState<Draft | null>(`checks ${scope}`, null);
  const form = draft?.form ?? formOf(saved);
  const { checks, problems } = readForm(form);
  const change = (part: Partial<ChecksFormValues>) =>
    setDraft({ form: { ...form, ...part }, base: draft?.base ?? saved });

  const save = () =>
    saving(async () => {
      await source.checks.save(id, checks);
      setDraft(null);
      showToast({ text: t('The checks are saved.', '已儲存檢查。'), undo: () => source.checks.save(id, saved) });
      go(runAddress);
    });
  const take = ([file]: File[]) =>
    withProgress(
      t('Importing…', '匯入中…'),
      async () => file && change(formOf(readChecksFile(await bytesOfFile(file)))),
    );

  return (
    <div class="stack">
      <div class="stack tight">
        <p>
          <a href={runAddress}>{t('← Back to the run', '← 回到跑程')}</a>
        </p>
        <h2>{t('Your checks', '你的檢查')}</h2>
        <p class="muted">{tr(appliesTo)}</p>
        <div class="row">
          <FileButton label={t('Import checks', '匯入檢查')} accept=".json" onFiles={take} />
          <button
            type="button"
            disabled={problems.length > 0}
            onClick={() => download('checks.json', writeChecks(checks))}
          >
            {t('Download checks', '下載檢查')}
          </button>
          <button type="button" class="quiet" onClick={() => change(formOf({}))}>
            {t('Clear the form', '清空表單')}
          </button>
        </div>
      </div>
      <Card title={t('Budget for one run', '每次跑程的預算')}>
        <div class="fields budgets">
          {BUDGETS.map((budget) => (
            <div key={budget}>
              <Field
                label={tr(BUDGET_NAMES[budget])}
                placeholder={t('No limit', '不限')}
                value={form.budget[budget] ?? ''}
                onValue={(value) => change({ budget: { ...form.budget, [budget]: value } })}
              />
              <small class="muted">{spentWords(run, budget)}</small>
              <ProblemAt problems={problems} place={['budget', budget]} />
            </div>
          ))}
        </div>
      </Card>
      <RoleEntries run={run} entries={form.roles} problems={problems} onChange={(roles) => change({ roles })} />
      <RuleChoices
        title={t('Hints to count as findings', '要算成發現的線索')}
        rules={[...hintsOf(run).map(({ rule }) => rule), ...(saved.raise ?? [])]}
        chosen={form.raise}
        onChange={(raise) => change({ raise })}
      />
      <RuleChoices
        title={t('Rules to switch off', '要關閉的規則')}
        rules={rulesOf(run).map((rule) => rule.id)}
        chosen={form.off}
        onChange={(off) => change({ off })}
      />
      {draft && !sameJson(draft.base, saved) && (
        <p class="note" role="status">
          {t(
            'The saved checks changed since you began. Saving replaces them.',
            '你開始編輯後，已儲存的檢查有了變動。儲存會取代它們。',
          )}
        </p>
      )}
      <div class="row checks-actions">
        <button type="button" class="primary" disabled={!draft || problems.length > 0} onClick={save}>
          {t('Save', '儲存')}
        </button>
        <button type="button" disabled={!draft} onClick={() => setDraft(null)}>
          {t('Discard changes', '捨棄變更')}
        </button>
        {problems.length > 0 ? (
          <Tag tone="error">{t('A field needs fixing', '有欄位需要修正')}</Tag>
        ) : (
          draft && <Tag tone="warning">{t('Not saved', '尚未儲存')}</Tag>
        )}
      </div>
    </div>
  );
}
