// The names and addresses that the map's views share.

import type { Finding } from '../../../src/analysis/findings/index.ts';
import { count, plural } from '../../../src/util/text.ts';
import { joined } from '../../shared/format.ts';
import { t, tr } from '../../shared/language.ts';
import { href } from '../../shared/router.ts';
import type { Arrow } from './graph.ts';

/** An arrow opens at its first hand-off that was cut off, or else at its first. */
const openingStep = ({ deliveries }: Arrow): number => deliveries.findIndex(({ extent }) => extent === 'cut') + 1 || 1;

export const arrowHref = (id: string, arrow: Arrow, step: number = openingStep(arrow)): string =>
  href('run', id, 'handoffs', arrow.id, step);

export const traceHref = (id: string, text: string): string =>
  `${href('run', id, 'handoffs')}?${new URLSearchParams({ q: text })}`;

export const cutsOf = ({ deliveries }: Arrow): number => deliveries.filter(({ extent }) => extent === 'cut').length;

export function arrowFacts(arrow: Arrow): string {
  const [total, cuts] = [arrow.deliveries.length, cutsOf(arrow)];
  return joined(
    t(plural(total, 'hand-off'), `${count(total)} 次交接`),
    cuts > 0 && t(`${count(cuts)} cut off`, `${count(cuts)} 次被截斷`),
    arrow.isLoop && t('loops back', '繞回前面'),
  );
}

export const arrowName = (arrow: Arrow): string =>
  t(`${tr(arrow.from.name)} to ${tr(arrow.to.name)}: `, `${tr(arrow.from.name)}交給${tr(arrow.to.name)}：`) +
  arrowFacts(arrow);

/** Findings of one rule, each kind once. */
export function byRule(findings: Finding[]): { first: Finding; total: number }[] {
  const kinds = new Map<string, { first: Finding; total: number }>();
  for (const finding of findings) {
    const kind = kinds.get(finding.rule) ?? { first: finding, total: 0 };
    kinds.set(finding.rule, { ...kind, total: kind.total + 1 });
  }
  return [...kinds.values()];
}

export const kindName = ({ first, total }: { first: Finding; total: number }): string =>
  tr(first.title) + (total > 1 ? ` ×${count(total)}` : '');
