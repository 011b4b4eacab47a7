import { useEffect, useMemo } from 'preact/hooks';
import type { OwnPrices } from '../../../src/model/own-prices.ts';
import { source } from '../../host/host.ts';
import { currentRunId, RUN_IS_GONE } from '../../host/load-run.ts';
import type { Regrouping, RunRow, SavedChecks } from '../../host/source.ts';
import { useSource } from '../../host/use-source.ts';
import { NoteActionsContext } from '../../run/notes/actions.ts';
import { RunView } from '../../run/RunView.tsx';
import { UncheckedNotes } from '../../run/UncheckedNotes.tsx';
import { ErrorMessage, Loading } from '../../shared/components.tsx';
import { lazyComponent } from '../../shared/lazy-component.tsx';
import { go, href } from '../../shared/router.ts';
import { noteActionsFor } from './note-actions.ts';
import { runOpener } from './open-run.ts';
import { ParentNote } from './ParentNote.tsx';
import { loadRegroupings, Regroupings } from './Regroupings.tsx';
import { RunHeader } from './RunHeader.tsx';
import { RunPlaceholder } from './RunPlaceholder.tsx';
import { shownRun } from './shown-run.ts';

const BinNotice = lazyComponent(() => import('../bin/BinPage.tsx'), 'BinNotice');
const ChecksForm = lazyComponent(() => import('../checks/ChecksForm.tsx'), 'ChecksForm');
const PricesForm = lazyComponent(() => import('../prices/PricesForm.tsx'), 'PricesForm');
const TryPage = lazyComponent(() => import('../../bench/try/TryPage.tsx'), 'TryPage');

interface Props {
  id: string;
  path: string[];
}

interface Stored {
  row: RunRow;
  regroupings: Regrouping[];
  prices: OwnPrices;
  savedChecks: SavedChecks;
}

function StoredRun({ id, path, row, regroupings, savedChecks, prices }: Props & Stored) {
  const openRun = useMemo(() => runOpener(id), [id]);
  const { value: opened, error } = useSource(openRun, [id, JSON.stringify([savedChecks, prices])], id);
  const run = opened?.run;
  const isBinned = row.deletedAt !== undefined;
  const shown = useMemo(() => opened && shownRun(opened, isBinned), [opened, isBinned]);
  const noteActions = useMemo(() => (run && !isBinned ? noteActionsFor(run) : null), [run, isBinned]);
  const [view = 'overview'] = path;
  // A live run's page is drawn several times for each change. Given the same element, Preact leaves the views alone.
  const views = useMemo(
    () =>
      shown && (
        <RunView shown={shown} path={path}>
          {view === 'overview' && <UncheckedNotes run={shown.run} />}
        </RunView>
      ),
    [shown, path],
  );
  if (!run || !shown) return error ? <ErrorMessage error={error} /> : <RunPlaceholder row={row} />;

  const { recording } = run;
  return (
    <>
      {isBinned && <BinNotice row={row} />}
      <div class="stack tight">
        <RunHeader run={run} row={row} />
        <ParentNote recording={recording} />
        {!isBinned && <Regroupings regroupings={regroupings} runId={id} />}
      </div>
      {view === 'checks' && !isBinned ? (
        <ChecksForm run={run} savedChecks={savedChecks} />
      ) : view === 'prices' ? (
        <PricesForm run={run} saved={prices} />
      ) : view === 'try' && !isBinned ? (
        <TryPage run={run} item={path[1]} />
      ) : (
        <NoteActionsContext.Provider value={noteActions}>{views}</NoteActionsContext.Provider>
      )}
    </>
  );
}

async function whereIs(id: string) {
  const currentId = await currentRunId(id);
  return {
    currentId,
    row: await source.row(id),
    regroupings: await loadRegroupings(id),
    savedChecks: await source.checks.of(id),
    prices: await source.prices.load(),
  };
}

/** Shows a run. An old address redirects to the run that it was merged into, or says that the run was deleted. */
export function RunPage({ id, path }: Props) {
  const { value: place, error } = useSource(() => whereIs(id), [id]);
  const currentId = place?.currentId ?? id;
  useEffect(() => {
    // Calls and steps have other numbers in the merged run, so only the view is kept.
    if (currentId !== id) go(href('run', currentId, ...path.slice(0, 1)), true);
  }, [currentId]);
  if (!place || currentId !== id) return error ? <ErrorMessage error={error} /> : <Loading />;
  if (!place.row) return <ErrorMessage error={RUN_IS_GONE} />;
  return (
    <StoredRun
      id={id}
      path={path}
      row={place.row}
      regroupings={place.regroupings}
      savedChecks={place.savedChecks}
      prices={place.prices}
    />
  );
}
