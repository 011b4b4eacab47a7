import { type Change, MAX_CHANGES } from '../../../src/replay/changes.ts';
import { unique } from '../../../src/util/json.ts';
import { callName } from '../../run/CallLine.tsx';
import { callHref } from '../../run/context.ts';
import { Card } from '../../shared/components.tsx';
import { t, tr } from '../../shared/language.ts';

const roleOf = ({ role }: Change) => (role ? tr(role) : t('Unknown role', '不明角色'));

function ChangeLine({ runId, change }: { runId: string; change: Change }) {
  const { place, before, removed, added, after, calls } = change;
  const [index = 0, ...others] = calls;
  return (
    <div class="stack tight">
      <p class="muted">
        {tr(place)} · <a href={callHref(runId, { index })}>{callName({ index })}</a>
        {others.length > 0 && t(` and ${others.length} more`, `，另有 ${others.length} 次`)}
      </p>
      <div class="text diff">
        {before}
        {removed && <del>{removed}</del>}
        {added && <ins>{added}</ins>}
        {after}
      </div>
    </div>
  );
}

/** How a replay's requests differ from the recorded ones, by role. */
export function ChangeList({ runId, changes }: { runId: string; changes: Change[] }) {
  if (changes.length === 0) return null;
  return (
    <>
      <p class="muted">
        <del>{t('Recorded', '錄製時')}</del> <ins>{t('Sent now', '這次送出')}</ins>{' '}
        {t(
          'Each difference is shown once. Ids, and dates and times that changed only because time passed, are ignored.',
          '每個差異只顯示一次。識別碼，以及隨時鐘變動的日期與時間，都不算差異。',
        )}
        {changes.length >= MAX_CHANGES && t(` Only the first ${MAX_CHANGES} are kept.`, `只保留前 ${MAX_CHANGES} 個。`)}
      </p>
      {unique(changes.map(roleOf)).map((role) => (
        <Card key={role} title={role}>
          {changes
            .filter((change) => roleOf(change) === role)
            .map((change, position) => (
              <ChangeLine key={position} runId={runId} change={change} />
            ))}
        </Card>
      ))}
    </>
  );
}
