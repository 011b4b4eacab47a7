import type { CSSProperties } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { Finding } from '../../../src/analysis/findings/index.ts';
import { countCalls } from '../../../src/model/call.ts';
import { SEVERITIES } from '../../../src/model/severity.ts';
import { count, plural } from '../../../src/util/text.ts';
import { ErrorMessage, Loading } from '../../shared/components.tsx';
import { callCount, duration, joined } from '../../shared/format.ts';
import { t, tr } from '../../shared/language.ts';
import { useAsync } from '../../shared/use-async.ts';
import { roleSummary } from '../Calls.tsx';
import { useRun } from '../context.ts';
import { FindingLink } from '../FindingLink.tsx';
import { useRoleStyle } from '../RoleName.tsx';
import { tokenLabel } from '../usage.ts';
import type { Arrow, RoleGraph, RoleNode } from './graph.ts';
import { Legend } from './Legend.tsx';
import type { Layout } from './layout.ts';
import { boxHeight, isCompact, MIN_SCALE } from './sizes.ts';
import { arrowHref, arrowLabel, arrowName, findingsByRule, hasDamage, roleHref, roleNotes } from './wording.ts';

/** The layout's units. The style sheet shrinks them a little where the map would not fit. */
const units = (length: number): string => `calc(${length} * var(--unit))`;

/** A pin for each severity, which leads to the first such finding. */
function Pins({ findings, isShort = false }: { findings: Finding[]; isShort?: boolean }) {
  return (
    <span class="map-pins">
      {SEVERITIES.toReversed().map((severity) => {
        const own = findings.filter((finding) => finding.severity === severity);
        if (!own[0]) return null;
        const total = t(
          plural(own.length, severity),
          `${count(own.length)} 個${severity === 'error' ? '錯誤' : '警告'}`,
        );
        const titles = joined(...findingsByRule(own).map(({ label }) => label));
        return (
          <FindingLink key={severity} finding={own[0]} class={`map-pin ${severity}`} title={titles}>
            {isShort && <span aria-hidden="true">! {count(own.length)}</span>}
            <span class={isShort ? 'unseen' : undefined}>{total}</span>
            <span class="unseen">: {titles}</span>
          </FindingLink>
        );
      })}
    </span>
  );
}

interface BoxProps {
  node: RoleNode;
  compact: boolean;
  isCurrent: boolean;
  place: CSSProperties;
}

function Box({ node, compact, isCurrent, place }: BoxProps) {
  const { id, run } = useRun();
  const styleOf = useRoleStyle();
  const { role, findings } = node;
  const notes = roleNotes(run, node);
  return (
    <div
      class={['map-node', ...notes.map(({ kind }) => `is-${kind}`)].join(' ')}
      style={{ ...styleOf(role), ...place }}
    >
      <a
        href={roleHref(id, role)}
        aria-current={isCurrent || undefined}
        title={joined(tr(role.name), ...role.models, roleSummary(role, run), ...notes.map(({ text }) => text))}
      >
        <strong>{tr(role.name)}</strong>
        {!compact && <span>{role.models.join(', ')}</span>}
        <span>{joined(callCount(countCalls(role.calls)), duration(role.ms))}</span>
        {!compact && <span>{tokenLabel(role.calls)}</span>}
        {notes.map(({ kind, text }) => (
          <span key={kind} class={`map-note is-${kind}`}>
            {text}
          </span>
        ))}
      </a>
      <Pins findings={findings} />
    </div>
  );
}

interface LineProps {
  line: Layout['lines'][number];
  layout: Layout;
  isCurrent: boolean;
}

function Line({ line: { arrow, path, head, label }, layout, isCurrent }: LineProps) {
  const { id } = useRun();
  const styleOf = useRoleStyle();
  const address = arrowHref(id, arrow);
  return (
    <div
      class={`map-arrow is-${arrow.kind}${arrow.isLoop ? ' loop' : ''}${hasDamage(arrow) ? ' damaged' : ''}`}
      style={styleOf(arrow.from)}
    >
      <svg viewBox={`0 0 ${layout.width} ${layout.height}`} aria-hidden="true">
        <a href={address} tabindex={-1}>
          <path class="reach" d={path} />
          <path class="line" d={path} />
          <path class="head" d={head} />
        </a>
      </svg>
      <span class="map-label" style={{ left: units(label.x), top: units(label.y) }}>
        <a
          aria-current={isCurrent || undefined}
          class="map-count"
          href={address}
          title={arrowName(arrow)}
          aria-label={arrowName(arrow)}
        >
          {arrowLabel(arrow)}
        </a>
        <Pins isShort findings={arrow.findings} />
      </span>
    </div>
  );
}

/** It is kept once loaded, so that the map does not blink as the reader moves between views. */
let layoutModule: typeof import('./layout.ts') | undefined;

async function loadLayoutModule(): Promise<void> {
  layoutModule ??= await import('./layout.ts');
}

/** The width is rounded down to this, so that a small resize does not lay the map out again. */
const WIDTH_STEP = 20;

function useWidth() {
  const ref = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const measure = () => setWidth(WIDTH_STEP * Math.floor((ref.current?.clientWidth ?? 0) / WIDTH_STEP));
    const observer = new ResizeObserver(measure);
    if (ref.current) observer.observe(ref.current);
    measure();
    return () => observer.disconnect();
  }, []);
  return [ref, width] as const;
}

type Props = { graph: RoleGraph; current: Arrow | RoleNode | undefined };

function LinkedRoles({ graph, current }: Props) {
  const { error } = useAsync(loadLayoutModule, []);
  const [frame, width] = useWidth();
  const layout = useMemo(
    () => layoutModule?.layOut(graph, width > 0 ? width / MIN_SCALE : undefined),
    [graph, width, layoutModule],
  );
  return (
    <div ref={frame} class="map-scroll">
      {layout ? (
        <div class="map-canvas" style={{ '--width': layout.width, '--height': layout.height }}>
          {layout.boxes.map(({ node, x, y, height }) => [
            <Box
              key={node.role.id}
              node={node}
              compact={isCompact(graph)}
              isCurrent={node === current}
              place={{ left: units(x), top: units(y), height: units(height) }}
            />,
            layout.lines
              .filter(({ arrow }) => arrow.from === node.role)
              .map((line) => (
                <Line key={line.arrow.id} line={line} layout={layout} isCurrent={line.arrow === current} />
              )),
          ])}
        </div>
      ) : (
        <div class="map-waiting">{error ? <ErrorMessage error={error} /> : <Loading />}</div>
      )}
    </div>
  );
}

export function Drawing({ graph, current }: Props) {
  const linked = new Set(graph.arrows.flatMap(({ from, to }) => [from, to]));
  const loose = graph.nodes.filter(({ role }) => !linked.has(role));
  const compact = isCompact(graph);
  return (
    <div class="map">
      {linked.size > 0 && <LinkedRoles graph={graph} current={current} />}
      {loose.length > 0 && (
        <div class="map-loose">
          {loose.map((node) => (
            <Box
              key={node.role.id}
              node={node}
              compact={compact}
              isCurrent={node === current}
              place={{ height: units(boxHeight(node, compact)) }}
            />
          ))}
        </div>
      )}
      <Legend graph={graph} />
    </div>
  );
}
