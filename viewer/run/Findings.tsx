import { useMemo } from 'preact/hooks';
import { LOOKED_FOR, suggestedChecks } from '../../src/analysis/findings/coverage.ts';
import { groupFindings } from '../../src/analysis/findings/groups.ts';
import { findingsOf, hintsOf } from '../../src/analysis/findings/index.ts';
import { unfinishedOf } from '../../src/model/run.ts';
import { callCount } from '../shared/format.ts';
import { t, tr } from '../shared/language.ts';
import { callName } from './CallLine.tsx';
import { callHref, useRun } from './context.ts';
import { FindingList } from './FindingList.tsx';
import { UnfinishedNotes } from './Unfinished.tsx';

/** Names the calls that no rule could read, so that the run does not look fully checked. */
function NotReadNote() {
  const { id, run } = useRun();
  const calls = run.calls.filter(({ notRead }) => notRead);
  if (!calls[0]) return null;
  return (
    <p class="note">
      {t(
        `Not read: ${callCount(calls.length)} in an API that Crew Recorder does not know. No rule saw what was said. `,
        `未解讀：有 ${callCount(calls.length)}使用 Crew Recorder 不認得的 API，規則沒有檢查其中的內容。`,
      )}
      <a href={callHref(id, calls[0])}>{callName(calls[0])}</a>
    </p>
  );
}

/** Having no finding does not prove that the run is good, so this says what was looked for. */
function NoFaultFound() {
  const { run, checksHref } = useRun();
  const [suggestion] = useMemo(() => suggestedChecks(run), [run]);
  return (
    <div class="note stack tight">
      <p>
        <strong>{t('No rule found a fault in this run. ', '所有規則都沒有在這次跑程找到問題。')}</strong>
        {tr(LOOKED_FOR)}
      </p>
      {checksHref && suggestion && (
        <p>
          {tr(suggestion.text)} <a href={checksHref}>{t('Add a check', '新增檢查')}</a>
        </p>
      )}
    </div>
  );
}

function Hints() {
  const { run, checksHref } = useRun();
  const hints = hintsOf(run);
  const groups = useMemo(() => groupFindings(hints), [hints]);
  if (hints.length === 0) return null;
  return (
    <>
      <p class="hints-head">
        <strong>
          {t('Hints', '線索')} ({hints.length})
        </strong>{' '}
        <span class="muted">
          {t('These are guesses from the wording, and may be wrong.', '這些是根據用字所做的猜測，不一定正確。')}
        </span>{' '}
        {checksHref && <a href={checksHref}>{t('Count them as findings', '把它們算成發現')}</a>}
      </p>
      <FindingList groups={groups} />
    </>
  );
}

export function Findings() {
  const { run } = useRun();
  const findings = findingsOf(run);
  const groups = useMemo(() => groupFindings(findings), [findings]);
  const unfinished = useMemo(() => unfinishedOf(run), [run]);
  return (
    <section class="card stack tight findings-card">
      <div class="card-head">
        <h2>{t('What went wrong', '哪裡出了錯')}</h2>
        <span class="muted">
          {t('Findings', '發現')} ({findings.length})
        </span>
      </div>
      <UnfinishedNotes work={unfinished} />
      <NotReadNote />
      {findings.length + unfinished.length === 0 && <NoFaultFound />}
      <FindingList groups={groups} />
      <Hints />
    </section>
  );
}
