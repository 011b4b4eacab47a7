import { useEffect, useRef, useState } from 'preact/hooks';
import { effectsIn, type FindingGroup, type FindingNode } from '../../src/analysis/findings/groups.ts';
import { count } from '../../src/util/text.ts';
import { t, tr } from '../shared/language.ts';
import { route } from '../shared/router.ts';
import { FindingDetails } from './FindingDetails.tsx';
import { findingIdInRoute } from './FindingLink.tsx';
import { openCallIndex } from './pane-address.ts';

const FIRST_OF_RULE = 3;
const MORE_OF_RULE = 20;

/** One line that opens to the details, with the lines of its effects under it. */
function FindingView({ finding, effects }: FindingNode) {
  const { severity, title, what } = finding;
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
      class={`finding ${severity}`}
      tabIndex={-1}
      aria-current={isWanted || undefined}
      onKeyDown={toggleByKey}
    >
      <details open={isOpen} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
        <summary>
          <span class={`tag ${severity}`}>{severity === 'error' ? t('Error', '錯誤') : t('Warning', '警告')}</span>
          <h3>{tr(title)}</h3>
          <span class="finding-what">{tr(what)}</span>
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
function Group({ rule, members }: FindingGroup) {
  const [limit, setLimit] = useState(FIRST_OF_RULE);
  const wanted = findingIdInRoute();
  const holdsWanted = (member: FindingNode) => [member.finding, ...effectsIn([member])].some(({ id }) => id === wanted);
  const shown = members.filter((member, position) => position < limit || (wanted && holdsWanted(member)));
  const rest = count(members.length - shown.length);
  return (
    <>
      {shown.map((member) => (
        <FindingView key={member.finding.id} {...member} />
      ))}
      {members.length > shown.length && (
        <li class="more-findings">
          <button type="button" class="quiet" onClick={() => setLimit(limit + MORE_OF_RULE)}>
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
