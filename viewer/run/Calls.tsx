import { useMemo } from 'preact/hooks';
import { type Finding, findingsOf } from '../../src/analysis/findings/index.ts';
import { type Call, countCalls } from '../../src/model/call.ts';
import type { Role, Run } from '../../src/model/run.ts';
import { addTo } from '../../src/util/group-by.ts';
import { count, plural } from '../../src/util/text.ts';
import { Fold } from '../shared/components.tsx';
import { callCount, duration, joined } from '../shared/format.ts';
import { LongList } from '../shared/LongList.tsx';
import { LongText } from '../shared/LongText.tsx';
import { t, tr } from '../shared/language.ts';
import { go, route } from '../shared/router.ts';
import { useSessionState } from '../shared/session-state.ts';
import { useShortcuts } from '../shared/shortcuts.ts';
import { useAsync } from '../shared/use-async.ts';
import { CallRow } from './CallRow.tsx';
import { costLabel } from './Cost.tsx';
import { callHref, useRun } from './context.ts';
import { openCallIndex } from './pane-address.ts';
import { RoleName } from './RoleName.tsx';
import { RoleCorrections } from './roles/RoleCorrections.tsx';
import { tokenLabel } from './usage.ts';

const ROW_HEIGHT = 56;
const FEW_ROLES = 12;

export const roleSummary = ({ calls, ms }: Role, run: Run): string =>
  joined(callCount(countCalls(calls)), duration(ms), tokenLabel(calls), costLabel(run, calls));

const isRoutine = ({ endpoint, reply }: Call) => endpoint === 'allowance' || (endpoint === 'job-poll' && !reply.error);

function listedCount(listed: Call[]): string {
  const calls = countCalls(listed);
  const others = listed.length - calls;
  return joined(callCount(calls), others > 0 && t(plural(others, 'other request'), `${count(others)} 個其他請求`));
}

function findingsByCall(run: Run): Map<Call, Finding[]> {
  const found = new Map<Call, Finding[]>();
  for (const finding of findingsOf(run))
    for (const call of finding.atFault ?? finding.calls) addTo(found, call, finding);
  return found;
}

function RoleSummary({ role }: { role: Role }) {
  const { run } = useRun();
  return (
    <li class="card stack tight">
      <h2>
        <RoleName role={role} />
      </h2>
      <p class="muted">{roleSummary(role, run)}</p>
      <RoleCorrections role={role} />
    </li>
  );
}

function RolesAndLog({ roles }: { roles: Role[] }) {
  const { logs } = useRun().run.recording;
  return (
    <>
      <Fold title={t(`Roles (${roles.length})`, `角色（${roles.length}）`)} open={roles.length <= FEW_ROLES}>
        <ul class="plain columns">
          {roles.map((role) => (
            <RoleSummary key={role.id} role={role} />
          ))}
        </ul>
      </Fold>
      {logs.length > 0 && (
        <Fold title={t(`The app's log (${logs.length} lines)`, `應用程式的紀錄（${logs.length} 行）`)}>
          <LongText prose text={logs.map((row) => row.slice(row.indexOf('|') + 1)).join('\n')} />
        </Fold>
      )}
    </>
  );
}

/** The calls in order. The open call is always listed, even if the filters exclude it. */
export function Calls() {
  const { id, run } = useRun();
  const open = run.calls[openCallIndex(route.value) ?? -1];
  const [filter, setFilter] = useSessionState(`calls of ${id}`, { roleId: '', showsRoutine: false });
  const roles = run.roles.filter(({ calls }) => calls.length > 0);
  const role = roles.find((one) => one.id === filter.roleId);
  const routine = useMemo(() => (role ?? run).calls.filter(isRoutine).length, [run, role]);
  const calls = useMemo(() => {
    const ofRole = role && new Set(role.calls);
    const isWanted = (call: Call) => (ofRole?.has(call) ?? true) && (filter.showsRoutine || !isRoutine(call));
    return run.calls.filter((call) => call === open || isWanted(call));
  }, [run, role, filter.showsRoutine, open]);
  // Computing findings reads every call, so the rows are shown first.
  const { value: findings } = useAsync(async () => findingsByCall(run), [run]);

  const openNext = (by: number) => () => {
    const next = open && calls[calls.indexOf(open) + by];
    if (next) go(callHref(id, next, route.value.query.has('raw')), true);
  };
  useShortcuts(open ? { next: openNext(1), previous: openNext(-1) } : {});

  return (
    <div class="stack tight calls">
      <div class="row">
        <select
          aria-label={t('Role', '角色')}
          value={role?.id ?? ''}
          onChange={({ currentTarget }) => setFilter({ ...filter, roleId: currentTarget.value })}
        >
          <option value="">{t('All roles', '所有角色')}</option>
          {roles.map((one) => (
            <option key={one.id} value={one.id}>
              {tr(one.name)}
            </option>
          ))}
        </select>
        <span class="muted" role="status">
          {listedCount(calls)}
        </span>
        {routine > 0 && (
          <label class="check muted">
            <input
              type="checkbox"
              checked={filter.showsRoutine}
              onChange={({ currentTarget }) => setFilter({ ...filter, showsRoutine: currentTarget.checked })}
            />
            {t(`Show polls and allowance checks (${count(routine)})`, `顯示輪詢與額度查詢（${count(routine)} 次）`)}
          </label>
        )}
      </div>
      <div class="call-box" data-place="calls">
        <LongList
          name="calls"
          class="call-rows"
          label={t('Calls', '呼叫')}
          items={calls}
          keyOf={({ index }) => index}
          rowHeight={ROW_HEIGHT}
          current={open}
          takesKeys={!open}
        >
          {(call) => <CallRow call={call} findings={findings?.get(call) ?? []} isOpen={call === open} />}
        </LongList>
      </div>
      <p class="muted">
        {t(
          'A call’s number is its position in the recording, starting at 0. The command line uses the same numbers.',
          '呼叫的編號是它在錄製檔裡的位置，從 0 開始；命令列也使用相同的編號。',
        )}
      </p>
      <RolesAndLog roles={role ? [role] : roles} />
    </div>
  );
}
