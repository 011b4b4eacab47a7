import { useMemo } from 'preact/hooks';
import { type TimelineBar, timelineOf } from '../../src/analysis/overview/timeline.ts';
import { lacksUsage } from '../../src/analysis/tokens/unknown-usage.ts';
import { tokenUseOf } from '../../src/analysis/tokens/usage.ts';
import { type Role, timeOfRun } from '../../src/model/run.ts';
import { tokensOf, totalTokens } from '../../src/providers/calls.ts';
import { Card, Tag } from '../shared/components.tsx';
import { callCount, duration, joined, percent } from '../shared/format.ts';
import { t } from '../shared/language.ts';
import { href, route } from '../shared/router.ts';
import { callName, callSummary } from './CallLine.tsx';
import { roleSummary } from './Calls.tsx';
import { callHref, useRun } from './context.ts';
import { openCallIndex } from './pane-address.ts';
import { RoleName, useRoleStyle } from './RoleName.tsx';
import { TokenHighlights } from './TokenHighlights.tsx';

const MAX_BARS = 100;

/** A bar, with the number of later calls that it also stands for. */
type MergedBar = TimelineBar & { more: number };

/** In a crowded lane, calls that start close together are drawn as one bar. Failed calls get separate bars. */
function barsOf(spans: TimelineBar[], scale: number): MergedBar[] {
  if (spans.length <= MAX_BARS) return spans.map((span) => ({ ...span, more: 0 }));
  const bars = new Map<string, MergedBar>();
  for (const span of spans) {
    const key = `${Math.floor(((MAX_BARS / 2) * span.start) / scale)} ${span.failed}`;
    const bar = bars.get(key);
    if (bar) Object.assign(bar, { ms: Math.max(bar.ms, span.start + span.ms - bar.start), more: bar.more + 1 });
    else bars.set(key, { ...span, more: 0 });
  }
  return [...bars.values()].sort((a, b) => Number(a.failed) - Number(b.failed));
}

const shareOf = (part: number, whole: number) => `${(100 * part) / whole}%`;

function Bar({ runId, scale, call, start, ms, failed, more }: MergedBar & { runId: string; scale: number }) {
  const rest = more > 0 && t(`and ${more} more after it`, `之後還有 ${more} 個`);
  const name = joined(callName(call), callSummary(call), failed && t('failed', '失敗'), rest);
  return (
    // biome-ignore lint/a11y/useAnchorContent: it has a label, and hidden text in hundreds of bars is slow to lay out
    <a
      href={callHref(runId, call)}
      class={failed ? 'failed' : undefined}
      style={{ left: shareOf(start, scale), width: shareOf(ms, scale) }}
      aria-current={call.index === openCallIndex(route.value) || undefined}
      aria-label={name}
      title={name}
    />
  );
}

function Lane({ role, spans, length }: { role: Role; spans: TimelineBar[]; length: number }) {
  const { id, run } = useRun();
  const styleOf = useRoleStyle();
  const failures = spans.filter(({ failed }) => failed).length;
  // The bars are placed on a scale that changes only when the run's length doubles, so a live run redraws few of them.
  const scale = 2 ** Math.floor(Math.log2(length));
  return (
    <li class="lane" style={styleOf(role)}>
      <div>
        <strong>
          <RoleName role={role} />
        </strong>{' '}
        {failures > 0 && <Tag tone="error">{t(`${failures} failed`, `${failures} 次失敗`)}</Tag>}
        <p class="muted">
          {role.calls.length > 0 ? joined(...role.models, roleSummary(role, run)) : t('Not called', '沒有出場')}
        </p>
      </div>
      <div class="track">
        <div style={{ width: shareOf(scale, length) }}>
          {barsOf(spans, scale).map((bar) => (
            <Bar key={bar.call.index} runId={id} scale={scale} {...bar} />
          ))}
        </div>
      </div>
    </li>
  );
}

function Shares({ title, share, note }: { title: string; share(role: Role): number; note?: string | false }) {
  const roles = useRun().run.roles.filter((role) => share(role) > 0);
  const styleOf = useRoleStyle();
  return (
    <div class="stack tight">
      <h3>{title}</h3>
      {roles.length > 0 && (
        <div class="shares" aria-hidden="true">
          {roles.map((role) => (
            <span key={role.id} style={{ ...styleOf(role), flexGrow: share(role) }} />
          ))}
        </div>
      )}
      <p class="call-line muted">
        {roles.map((role) => (
          <span key={role.id}>
            <RoleName role={role} /> {percent(share(role))}
          </span>
        ))}
        {note}
      </p>
    </div>
  );
}

export function Timeline() {
  const { id, run } = useRun();
  const use = useMemo(() => tokenUseOf(run), [run]);
  const spans = timelineOf(run);
  const length = spans.reduce((end, { start, ms }) => Math.max(end, start + ms), 1);
  const [time, tokens] = [timeOfRun(run), totalTokens(tokensOf(run.calls))];
  const unknown = run.calls.filter(lacksUsage).length;
  return (
    <Card
      title={t('Timeline', '時間軸')}
      aside={
        <span class="muted">
          {t(`${duration(length)}, without the user's pauses`, `${duration(length)}，不含使用者停頓的時間`)}
        </span>
      }
    >
      <ul class="plain">
        {run.roles.map((role) => (
          <Lane key={role.id} role={role} spans={spans.filter((span) => span.role === role.id)} length={length} />
        ))}
      </ul>
      <div class="columns">
        <Shares title={t('Where the time went', '時間花在哪裡')} share={({ ms }) => ms / time} />
        <Shares
          title={t('Where the tokens went', 'Token 花在哪裡')}
          share={(role) => totalTokens(role.tokens) / tokens}
          note={
            unknown > 0 &&
            t(`The tokens of ${callCount(unknown)} are unknown.`, `有 ${callCount(unknown)}的 token 數不明。`)
          }
        />
      </div>
      <TokenHighlights use={use} />
      {use.total.tokens && (
        <p>
          <a href={href('run', id, 'tokens')}>{t('See the tokens by tool and by role', '依工具與角色查看 token')}</a>
        </p>
      )}
    </Card>
  );
}
