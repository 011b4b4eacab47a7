import type { Finding } from '../../../src/analysis/findings/index.ts';
import { joined } from '../../shared/format.ts';
import { tr } from '../../shared/language.ts';
import { roleSummary } from '../Calls.tsx';
import { useRun } from '../context.ts';
import { FindingLink } from '../FindingLink.tsx';
import { useRoleStyle } from '../RoleName.tsx';
import type { RoleGraph } from './graph.ts';
import { arrowFacts, arrowHref, arrowName, findingsByRule, roleHref, roleNotes } from './wording.ts';

export function FindingTags({ findings }: { findings: Finding[] }) {
  return findingsByRule(findings).map(({ first, label }) => (
    <FindingLink key={first.rule} finding={first} class={`tag ${first.severity}`}>
      {label}
    </FindingLink>
  ));
}

/** All that the drawing shows, as a list. */
export function RoleList({ graph }: { graph: RoleGraph }) {
  const { id, run } = useRun();
  const styleOf = useRoleStyle();
  return (
    <ol class="plain map-list">
      {graph.nodes
        .map((node) => ({ ...node, notes: roleNotes(run, node) }))
        .map(({ role, findings, arrows, notes }) => (
          <li key={role.id} style={styleOf(role)}>
            <p class="call-line">
              <a href={roleHref(id, role)}>
                <strong>{tr(role.name)}</strong>
              </a>
              <span class="muted">{joined(...role.models, roleSummary(role, run))}</span>
            </p>
            {notes.map(({ kind, text }) => (
              <p key={kind} class={`map-note is-${kind}`}>
                {text}
              </p>
            ))}
            {findings.length > 0 && (
              <p class="row">
                <FindingTags findings={findings} />
              </p>
            )}
            {arrows.map((arrow) => (
              <p key={arrow.id} class="row">
                <a href={arrowHref(id, arrow)} aria-label={arrowName(arrow)}>
                  {arrow.isLoop ? '↺' : '→'} {tr(arrow.to.name)}
                </a>
                <span class="muted" aria-hidden="true">
                  {arrowFacts(arrow)}
                </span>
                <FindingTags findings={arrow.findings} />
              </p>
            ))}
          </li>
        ))}
    </ol>
  );
}
