import { useMemo } from 'preact/hooks';
import { groupFindings } from '../../src/analysis/findings/groups.ts';
import { findingsOf } from '../../src/analysis/findings/index.ts';
import { unfinishedOf } from '../../src/model/run.ts';
import { callCount } from '../shared/format.ts';
import { t } from '../shared/language.ts';
import { callName } from './CallLine.tsx';
import { callHref, useRun } from './context.ts';
import { FindingList } from './FindingList.tsx';
import { UnfinishedNotes } from './Unfinished.tsx';

/** A run that was not read whole must not pass for one that was checked whole. */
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
      {findings.length + unfinished.length === 0 && (
        <p class="note">{t('No rule found a fault in this run.', '所有規則都沒有在這次跑程找到問題。')}</p>
      )}
      <FindingList groups={groups} />
    </section>
  );
}
