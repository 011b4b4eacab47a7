import { useState } from 'preact/hooks';
import { moneyOfFinding } from '../../src/analysis/cost/finding-cost.ts';
import { callSiteOf } from '../../src/analysis/findings/call-site.ts';
import type { Finding } from '../../src/analysis/findings/index.ts';
import type { Call } from '../../src/model/call.ts';
import { roleOfCall } from '../../src/model/run.ts';
import { count } from '../../src/util/text.ts';
import { t, tr } from '../shared/language.ts';
import { href } from '../shared/router.ts';
import { CallLine } from './CallLine.tsx';
import { CallSiteLink } from './CallSiteLink.tsx';
import { useRun } from './context.ts';
import { Evidence } from './Evidence.tsx';
import { FindingLink } from './FindingLink.tsx';
import { Notes } from './notes/Notes.tsx';
import { RoleName } from './RoleName.tsx';
import { TryLink } from './TryLink.tsx';

const FIRST_CALLS = 2;
const MORE_CALLS = 20;

function Where({ calls }: { calls: Call[] }) {
  const { run } = useRun();
  const [limit, setLimit] = useState(FIRST_CALLS);
  const rest = count(calls.length - limit);
  return (
    <>
      <ul class="plain">
        {calls.slice(0, limit).map((call) => {
          const role = roleOfCall(run, call);
          return (
            <li key={call.index} class="call-line">
              {role && <RoleName role={role} />}
              <CallLine call={call} />
            </li>
          );
        })}
      </ul>
      {calls.length > limit && (
        <button type="button" class="quiet" onClick={() => setLimit(limit + MORE_CALLS)}>
          {t(`More calls (${rest})`, `更多呼叫（${rest}）`)}
        </button>
      )}
    </>
  );
}

export function FindingDetails({ finding }: { finding: Finding }) {
  const { id, run, views } = useRun();
  const { rule, why, cost, evidence, advice, calls } = finding;
  const site = callSiteOf(finding);
  const money = moneyOfFinding(finding, run.prices);
  return (
    <div class="finding-details stack tight">
      <dl class="terms">
        {evidence.length > 0 && (
          <>
            <dt>{t('Evidence', '證據')}</dt>
            <dd>
              <Evidence texts={evidence} titles={finding.evidenceTitles} />
            </dd>
          </>
        )}
        <dt>{t('Why', '原因')}</dt>
        <dd>{tr(why)}</dd>
        <dt>{t('Cost', '代價')}</dt>
        <dd>
          {tr(cost)}
          {money && t(` ${money.en}`, money.zh)}
        </dd>
        <dt>{t('Try', '建議')}</dt>
        <dd>{tr(advice)}</dd>
        {site && (
          <>
            <dt>{t('Code', '程式碼')}</dt>
            <dd>
              <CallSiteLink site={site} />
            </dd>
          </>
        )}
        {calls.length > 0 && (
          <>
            <dt>{t('Where', '位置')}</dt>
            <dd>
              <Where calls={calls} />
            </dd>
          </>
        )}
      </dl>
      <div class="row finding-links">
        <TryLink calls={finding.atFault ?? calls} findingId={finding.id} />
        {views.linksOf(finding, run).map(({ label, path }) => (
          <a key={label.en} href={href('run', id, ...path)}>
            {tr(label)}
          </a>
        ))}
        <FindingLink finding={finding} class="muted" title={t('Link to this finding', '這項發現的連結')}>
          <code>{rule}</code>
        </FindingLink>
      </div>
      <Notes subject={{ kind: 'finding', finding }} />
    </div>
  );
}
