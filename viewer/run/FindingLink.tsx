import type { RenderableProps } from 'preact';
import type { Finding } from '../../src/analysis/findings/index.ts';
import { href, route } from '../shared/router.ts';
import { useRun } from './context.ts';

export const findingHref = (runId: string, { id }: Finding): string =>
  `${href('run', runId, 'overview')}?finding=${id}`;

/** The id of the finding that the address names. */
export const findingIdInRoute = (): string | null => route.value.query.get('finding');

type Props = RenderableProps<{ finding: Finding; class?: string; title?: string; 'aria-label'?: string }>;

/** Leads to the finding, also where the address names it already and the reader has scrolled away. */
export function FindingAnchor({ runId, finding, ...link }: Props & { runId: string }) {
  function returnToIt() {
    if (findingIdInRoute() === finding.id) route.value = { ...route.value };
  }
  return <a {...link} href={findingHref(runId, finding)} onClick={returnToIt} />;
}

export const FindingLink = (props: Props) => <FindingAnchor {...props} runId={useRun().id} />;
