import { isClear, type Shift } from '../../../src/analysis/trends/shifts.ts';
import { evidenceText, OUTCOMES } from '../../../src/analysis/trends/wording.ts';
import { Fold, Tag } from '../../shared/components.tsx';
import { t, tr } from '../../shared/language.ts';
import type { RunsLink } from './address.ts';

function List({ shifts, link }: { shifts: Shift[]; link: RunsLink }) {
  return (
    <ul class="plain stack tight">
      {shifts.map((shift) => {
        const { rule, title, outcome, at, before, after } = shift;
        const isBetter = outcome === 'went-away' || outcome === 'rarer';
        return (
          <li key={`${rule} ${at.number}`}>
            <div class="row">
              <a href={link(before.first, after.last, rule)}>
                <strong>{tr(title)}</strong>
              </a>
              <Tag tone={isClear(shift) ? (isBetter ? 'good' : 'error') : 'plain'}>{tr(OUTCOMES[outcome])}</Tag>
              <code class="muted">{rule}</code>
            </div>
            <p>{tr(evidenceText(shift))}</p>
          </li>
        );
      })}
    </ul>
  );
}

export function Shifts({ shifts, link }: { shifts: Shift[]; link: RunsLink }) {
  const [clear, unclear] = [shifts.filter(isClear), shifts.filter((shift) => !isClear(shift))];
  if (shifts.length === 0) return <p>{t('None of these runs has a finding.', '這些跑程都沒有任何發現。')}</p>;
  if (clear.length === 0) return <List shifts={unclear} link={link} />;
  return (
    <>
      <List shifts={clear} link={link} />
      {unclear.length > 0 && (
        <Fold
          title={t(
            `No clear change, or too few runs to tell (${unclear.length})`,
            `沒有明確變化，或跑程太少無法判斷（${unclear.length}）`,
          )}
        >
          <List shifts={unclear} link={link} />
        </Fold>
      )}
    </>
  );
}
