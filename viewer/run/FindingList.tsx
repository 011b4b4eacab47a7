import { useEffect, useRef, useState } from 'preact/hooks';
import { moneyOfFinding } from '../../src/analysis/cost/finding-cost.ts';
import { type Explained, effectsIn, type FindingGroup } from '../../src/analysis/finding-groups.ts';
import type { Finding } from '../../src/analysis/findings.ts';
import { count } from '../../src/core/text.ts';
import { viewsOf } from '../profiles.ts';
import { t, tr } from '../shared/language.ts';
import { Tag } from '../shared/parts.tsx';
import { href, route } from '../shared/router.ts';
import { callName } from './CallLine.tsx';
import { callHref, useRun } from './context.ts';
import { Evidence } from './Evidence.tsx';
import { FindingLink, wantedFinding } from './FindingLink.tsx';
import { callIn } from './pane-address.ts';
import { TryLink } from './TryLink.tsx';

const MAX_LINKS = 8;
const FIRST_OF_RULE = 3;
const MORE_OF_RULE = 20;

function Links({ finding }: { finding: Finding }) {
  const { id, run } = useRun();
  const { calls } = finding;
  return (
    <p class="call-line">
      <TryLink calls={finding.atFault ?? calls} findingId={finding.id} />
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
  );
}

function FindingView({ finding, effects }: Explained) {
  const { rule, severity, title, what, why, cost, evidence, advice } = finding;
  const money = moneyOfFinding(finding, useRun().run.prices);
  const card = useRef<HTMLLIElement>(null);
  const isWanted = wantedFinding() === finding.id;
  useEffect(() => {
    if (!isWanted || callIn(route.value) !== null) return;
    card.current?.focus({ preventScroll: true });
    card.current?.scrollIntoView();
  }, [isWanted, route.value]);
  return (
    <li ref={card} class={`card finding ${severity} stack tight`} tabIndex={-1} aria-current={isWanted || undefined}>
      <div class="row">
        <Tag tone={severity}>{severity === 'error' ? t('Error', '錯誤') : t('Warning', '警告')}</Tag>
        <h3>{tr(title)}</h3>
        <FindingLink finding={finding} class="muted" title={t('Link to this finding', '這項發現的連結')}>
          <code>{rule}</code>
        </FindingLink>
      </div>
      <p>{tr(what)}</p>
      <dl class="terms">
        {evidence.length > 0 && (
          <>
            <dt>{t('Evidence', '證據')}</dt>
            <dd>
              <Evidence texts={evidence} />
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
      </dl>
      <Links finding={finding} />
      {effects.length > 0 && (
        <>
          <p class="led-to">{t('This led to:', '這導致了：')}</p>
          <FindingList groups={effects} />
        </>
      )}
    </li>
  );
}

/** The first few of a rule, and the one that the address names wherever it stands. */
function Group({ rule, members }: FindingGroup) {
  const [limit, setLimit] = useState(FIRST_OF_RULE);
  const wanted = wantedFinding();
  const holdsWanted = (member: Explained) => [member.finding, ...effectsIn([member])].some(({ id }) => id === wanted);
  const shown = members.filter((member, position) => position < limit || (wanted && holdsWanted(member)));
  const rest = count(members.length - shown.length);
  return (
    <>
      {shown.map((member) => (
        <FindingView key={member.finding.id} {...member} />
      ))}
      {members.length > shown.length && (
        <li>
          <button type="button" onClick={() => setLimit(limit + MORE_OF_RULE)}>
            {t(`More of ${rule} (${rest})`, `更多 ${rule}（${rest}）`)}
          </button>
        </li>
      )}
    </>
  );
}

export const FindingList = ({ groups }: { groups: FindingGroup[] }) => (
  <ul class="plain findings">
    {groups.map((group) => (
      <Group key={group.rule} {...group} />
    ))}
  </ul>
);
