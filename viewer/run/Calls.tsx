import { useState } from 'preact/hooks';
import type { Role, Run } from '../../src/analysis/run.ts';
import { excerpt } from '../../src/core/text.ts';
import type { Call } from '../../src/providers/calls.ts';
import { callCount, duration, joined } from '../shared/format.ts';
import { LongText } from '../shared/LongText.tsx';
import { t } from '../shared/language.ts';
import { Card, Fold, ShowMore } from '../shared/parts.tsx';
import { CallLine } from './CallLine.tsx';
import { costFact } from './Cost.tsx';
import { useRun } from './context.ts';
import { RoleName } from './RoleName.tsx';
import { tokenFact } from './usage.ts';

const PAGE = 100;

export const roleFacts = ({ calls, ms }: Role, run: Run): string =>
  joined(callCount(calls.length), duration(ms), tokenFact(calls), costFact(run, calls));

const gist = ({ reply }: Call) =>
  excerpt(reply.error?.message || reply.toolCalls.map(({ name }) => name).join(', ') || reply.text, 110);

function CallList({ calls }: { calls: Call[] }) {
  const [shown, setShown] = useState(PAGE);
  return (
    <>
      <ol class="plain call-list">
        {calls.slice(0, shown).map((call) => (
          <li key={call.index}>
            <CallLine call={call} />
            {gist(call)}
          </li>
        ))}
      </ol>
      {calls.length > shown && <ShowMore onClick={() => setShown(shown + PAGE)} />}
    </>
  );
}

function RoleCalls({ role }: { role: Role }) {
  const { run, nameRole } = useRun();
  const polls = role.calls.filter(({ endpoint, reply }) => endpoint === 'job-poll' && !reply.error);
  return (
    <Card title={<RoleName role={role} />} aside={<span class="muted">{roleFacts(role, run)}</span>}>
      {nameRole && !run.profile.roles.some(({ id }) => id === role.id) && (
        <label>
          {t('Name this role', '為這個角色命名')}
          <input
            defaultValue={role.givenName}
            onChange={({ currentTarget }) => nameRole(role.nameKey, currentTarget.value.trim())}
          />
        </label>
      )}
      <CallList calls={role.calls.filter((call) => !polls.includes(call))} />
      {polls.length > 0 && (
        <Fold title={t(`Polls (${polls.length})`, `輪詢（${polls.length} 次）`)}>
          <CallList calls={polls} />
        </Fold>
      )}
    </Card>
  );
}

export function Calls() {
  const { run } = useRun();
  const allowance = run.calls.filter(({ endpoint }) => endpoint === 'allowance');
  const { logs } = run.recording;
  return (
    <>
      {run.roles
        .filter(({ calls }) => calls.length > 0)
        .map((role) => (
          <RoleCalls key={role.id} role={role} />
        ))}
      {allowance.length > 0 && (
        <Fold title={t(`Allowance checks (${allowance.length})`, `額度查詢（${allowance.length} 次）`)}>
          <CallList calls={allowance} />
        </Fold>
      )}
      {logs.length > 0 && (
        <Fold title={t(`The app's log (${logs.length} rows)`, `應用程式的紀錄（${logs.length} 行）`)}>
          <LongText prose text={logs.map((row) => row.slice(row.indexOf('|') + 1)).join('\n')} />
        </Fold>
      )}
    </>
  );
}
