import type { CSSProperties } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Finding } from '../../../src/analysis/findings/index.ts';
import { countCalls } from '../../../src/model/call.ts';
import { turnOf } from '../../../src/model/run.ts';
import { SEVERITIES } from '../../../src/model/severity.ts';
import { count, plural } from '../../../src/util/text.ts';
import { ErrorMessage, Loading } from '../../shared/components.tsx';
import { callCount, duration, joined } from '../../shared/format.ts';
import { t, tr } from '../../shared/language.ts';
import { useAsync } from '../../shared/use-async.ts';
import { roleSummary } from '../Calls.tsx';
import { costLabel } from '../Cost.tsx';
import { callHref, threadHref, useRun } from '../context.ts';
import { FindingLink } from '../FindingLink.tsx';
import { useRoleStyle } from '../RoleName.tsx';
import { tokenLabel } from '../usage.ts';
import type { Arrow, RoleGraph, RoleNode } from './graph.ts';
import type { Layout } from './layout.ts';
import { arrowHref, arrowName, byRule, cutsOf, kindName } from './wording.ts';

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
        const titles = joined(...byRule(own).map(kindName));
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

function Box({ node: { role, findings }, place }: { node: RoleNode; place?: CSSProperties }) {
  const { id, run } = useRun();
  const styleOf = useRoleStyle();
  const [first] = role.calls;
  const turn = first && turnOf(run, first);
  return (
    <div class="map-node" style={{ ...styleOf(role), ...place }}>
      <a
        href={turn ? threadHref(id, turn.thread) : first && callHref(id, first)}
        title={joined(tr(role.name), ...role.models, roleSummary(role, run))}
      >
        <strong>{tr(role.name)}</strong>
        <span>{role.models.join(', ')}</span>
        <span>{joined(callCount(countCalls(role.calls)), duration(role.ms))}</span>
        <span>{tokenLabel(role.calls)}</span>
        <span>{costLabel(run, role.calls)}</span>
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
      class={`map-arrow${arrow.isLoop ? ' loop' : ''}${cutsOf(arrow) > 0 ? ' broken-off' : ''}`}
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
          {arrow.isLoop ? '↺ ' : '×'}
          {count(arrow.deliveries.length)}
        </a>
        <Pins isShort findings={arrow.findings} />
      </span>
    </div>
  );
}

/** Kept, so that the map does not blink as the reader moves between views. */
const layouts = new WeakMap<RoleGraph, Layout>();

async function loadLayout(graph: RoleGraph): Promise<Layout> {
  const layout = layouts.get(graph) ?? (await import('./layout.ts')).layOut(graph);
  layouts.set(graph, layout);
  return layout;
}

type Props = { graph: RoleGraph; current: Arrow | undefined };

function Linked({ graph, current }: Props) {
  const { value, error } = useAsync(() => loadLayout(graph), [graph]);
  const layout = layouts.get(graph) ?? value;
  const frame = useRef<HTMLDivElement>(null);
  // A map too tall for its frame opens at the role that began the run.
  useLayoutEffect(() => {
    const [box, first] = [frame.current, frame.current?.querySelector<HTMLElement>('.map-node')];
    if (box && first) box.scrollTop = first.offsetTop - (box.clientHeight - first.offsetHeight) / 2;
  }, [Boolean(layout)]);
  if (!layout) return <div class="map-waiting">{error ? <ErrorMessage error={error} /> : <Loading />}</div>;
  return (
    <div ref={frame} class="map-scroll">
      <div class="map-canvas" style={{ '--width': layout.width, '--height': layout.height }}>
        {layout.boxes.map(({ node, x, y }) => [
          <Box key={node.role.id} node={node} place={{ left: units(x), top: units(y) }} />,
          layout.lines
            .filter(({ arrow }) => arrow.from === node.role)
            .map((line) => <Line key={line.arrow.id} line={line} layout={layout} isCurrent={line.arrow === current} />),
        ])}
      </div>
    </div>
  );
}

export function Drawing({ graph, current }: Props) {
  const linked = new Set(graph.arrows.flatMap(({ from, to }) => [from, to]));
  const loose = graph.nodes.filter(({ role }) => !linked.has(role));
  return (
    <div class="map">
      {linked.size > 0 && <Linked graph={graph} current={current} />}
      {loose.length > 0 && (
        <div class="map-loose">
          {loose.map((node) => (
            <Box key={node.role.id} node={node} />
          ))}
        </div>
      )}
    </div>
  );
}
