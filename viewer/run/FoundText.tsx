import { useMemo } from 'preact/hooks';
import { passagesOf } from '../../src/analysis/overview/searchable-text.ts';
import type { Call } from '../../src/model/call.ts';
import { findIn } from '../../src/util/search.ts';
import { foundCount, searchPhrase } from '../shared/highlights.tsx';
import { t } from '../shared/language.ts';
import { route } from '../shared/router.ts';
import { useRun } from './context.ts';
import { openCallIndex } from './pane-address.ts';

const AROUND = 200;

/**
 * Quotes a search hit that the current view does not show, such as one in the app's log. An open call quotes it in its
 * pane.
 */
export function FoundText({ call }: { call?: Call }) {
  const { run } = useRun();
  const phrase = foundCount.value === 0 && (call || openCallIndex(route.value) === null) ? searchPhrase() : '';
  const hit = useMemo(() => phrase && findIn(passagesOf(run.recording, run.calls), phrase, AROUND), [run, phrase]);
  if (!hit) return null;
  return (
    <p class="note">
      <strong>{t('Found in this run: ', '在這次跑程中找到：')}</strong>…{hit.before}
      <mark>{hit.match}</mark>
      {hit.after}…
    </p>
  );
}
