import { useMemo } from 'preact/hooks';
import { type Finding, findingsOf } from '../../src/analysis/findings.ts';
import { unfinishedOf } from '../../src/analysis/run.ts';
import { viewsOf } from '../profiles.ts';
import { callCount } from '../shared/format.ts';
import { t, tr } from '../shared/language.ts';
import { Tag } from '../shared/parts.tsx';
import { href } from '../shared/router.ts';
import { callName } from './CallLine.tsx';
import { callHref, useRun } from './context.ts';
import { UnfinishedNotes } from './Unfinished.tsx';

const MAX_LINKS = 8;

function FindingView({ finding }: { finding: Finding }) {
  const { rule, severity, title, what, why, cost, calls } = finding;
  const { id, run } = useRun();
  return (
    <li class={`card finding ${severity} stack tight`}>
      <div class="row">
        <Tag tone={severity}>{severity === 'error' ? t('Error', '錯誤') : t('Warning', '警告')}</Tag>
        <h3>{tr(title)}</h3>
        <code class="muted">{rule}</code>
      </div>
      <p>{tr(what)}</p>
      <dl class="terms">
        <dt>{t('Why', '原因')}</dt>
        <dd>{tr(why)}</dd>
        <dt>{t('Cost', '代價')}</dt>
        <dd>{tr(cost)}</dd>
      </dl>
      <p class="call-line">
        {viewsOf(run)
          .linksOf(finding, run)
          .map(({ label, path }) => (
            <a key={label.en} href={href('run', id, ...path)}>
              {tr(label)}
            </a>
          ))}
        {calls.slice(0, MAX_LINKS).map((call) => (
          <a key={call.index} href={callHref(id, call)}>
            {callName(call)}
          </a>
        ))}
        {calls.length > MAX_LINKS && <span class="muted">+{calls.length - MAX_LINKS}</span>}
      </p>
    </li>
  );
}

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
  const findings = useMemo(() => findingsOf(run), [run]);
  const unfinished = useMemo(() => unfinishedOf(run), [run]);
  return (
    <section class="stack tight">
      <h2>
        {t('Findings', '發現')} ({findings.length})
      </h2>
      <UnfinishedNotes work={unfinished} />
      <NotReadNote />
      {findings.length + unfinished.length === 0 && (
        <p class="note">{t('No rule found a fault in this run.', '所有規則都沒有在這次跑程找到問題。')}</p>
      )}
      <ul class="plain findings">
        {findings.map((finding, position) => (
          <FindingView key={position} finding={finding} />
        ))}
      </ul>
    </section>
  );
}
