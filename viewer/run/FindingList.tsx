import { useEffect, useRef, useState } from 'preact/hooks';
import { effectsIn, type FindingGroup, type FindingNode } from '../../src/analysis/findings/groups.ts';
import type { Finding } from '../../src/analysis/findings/index.ts';
import { count, excerpt } from '../../src/util/text.ts';
import { t, tr } from '../shared/language.ts';
import { route } from '../shared/router.ts';
import { FindingDetails } from './FindingDetails.tsx';
import { findingIdInRoute } from './FindingLink.tsx';
import { openCallIndex } from './pane-address.ts';
import { RoleName } from './RoleName.tsx';
import { SeverityTag } from './SeverityTag.tsx';

const FIRST_OF_RULE = 3;
const MORE_OF_RULE = 20;
const MAX_ROLES = 3;
const PREVIEW_LENGTH = 160;

/** The text at fault in one line, unless the finding's own sentence quotes it. */
function EvidencePreview({ finding: { what, evidence, evidenceTitles = [] } }: { finding: Finding }) {
  const title = evidenceTitles.at(-1);
  const text = title ? evidence[evidenceTitles.length - 1] : evidence.find((one) => !what.en.includes(one));
  if (!text) return null;
  return (
    <span class="finding-preview">
      {title && <span class="evidence-title">{tr(title)}</span>}
      {excerpt(text, PREVIEW_LENGTH)}
    </span>
  );
}

/** One line that opens to the details, with the lines of its effects under it. */
function FindingView({ finding, effects }: FindingNode) {
  const { severity, isHint, title, what, roles } = finding;
  const [isOpen, setOpen] = useState(false);
  const item = useRef<HTMLLIElement>(null);
  const isWanted = findingIdInRoute() === finding.id;
  useEffect(() => {
    if (!isWanted) return;
    setOpen(true);
    if (openCallIndex(route.value) !== null) return;
    item.current?.focus({ preventScroll: true });
    item.current?.scrollIntoView();
  }, [isWanted, route.value]);
  function toggleByKey({ key, target }: KeyboardEvent) {
    if (key === 'Enter' && target === item.current) setOpen(!isOpen);
  }
  return (
    <li
      ref={item}
      class={`finding ${isHint ? 'hint' : severity}`}
      tabIndex={-1}
      aria-current={isWanted || undefined}
      onKeyDown={toggleByKey}
    >
      <details open={isOpen} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
        <summary>
          <SeverityTag finding={finding} />
          <div class="finding-heading">
            <h3>{tr(title)}</h3>
            {roles.slice(0, MAX_ROLES).map((role) => (
              <RoleName key={role.id} role={role} />
            ))}
            <span class="finding-what">{tr(what)}</span>
            {!isOpen && <EvidencePreview finding={finding} />}
          </div>
        </summary>
        <FindingDetails finding={finding} />
      </details>
      {effects.length > 0 && (
        <>
          <p class="unseen">{t('This led to:', '這導致了：')}</p>
          <FindingList groups={effects} />
        </>
      )}
    </li>
  );
}

/** The first few of a rule, and the one that the address names wherever it stands. */
function Group({ members }: FindingGroup) {
  const [limit, setLimit] = useState(FIRST_OF_RULE);
  const wanted = findingIdInRoute();
  const holdsWanted = (member: FindingNode) => [member.finding, ...effectsIn([member])].some(({ id }) => id === wanted);
  const shown = members.filter((member, position) => position < limit || (wanted && holdsWanted(member)));
  const title = members[0]?.finding.title;
  const rest = count(members.length - shown.length);
  return (
    <>
      {shown.map((member) => (
        <FindingView key={member.finding.id} {...member} />
      ))}
      {members.length > shown.length && (
        <li class="more-findings">
          <button type="button" class="quiet" onClick={() => setLimit(limit + MORE_OF_RULE)}>
            {t(`Show ${rest} more: ${title?.en}`, `再顯示 ${rest} 項：${title?.zh}`)}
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
