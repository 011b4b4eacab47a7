import { useMemo } from 'preact/hooks';
import type { Showcase, ShowcaseRun } from '../../src/export/showcase/pack.ts';
import { BenchResults } from '../bench/results/Results.tsx';
import { FindingCount } from '../run/FindingCount.tsx';
import { RolePurposes } from '../run/RolePurposes.tsx';
import { RunView } from '../run/RunView.tsx';
import { UncheckedNotes } from '../run/UncheckedNotes.tsx';
import { benchTitle } from '../shared/bench-title.ts';
import { ErrorBoundary, LanguageSwitch, Tabs } from '../shared/components.tsx';
import { ShortcutsButton } from '../shared/KeyHelp.tsx';
import { t } from '../shared/language.ts';
import { href, route } from '../shared/router.ts';
import { shownRunOf, stopsOf } from './stops.ts';
import { BackToTour, Tour } from './Tour.tsx';

function ShowcasedRun({ id, item, path }: { id: string; item: ShowcaseRun; path: string[] }) {
  const { recording, label, why } = item;
  const shown = shownRunOf(id, item);
  const isOverview = (path[0] ?? 'overview') === 'overview';
  return (
    <>
      <div class="stack tight">
        <h1>{label}</h1>
        <FindingCount id={id} run={shown.run} />
        {recording.topic !== label && <p class="muted">{recording.topic}</p>}
        {why && <p class="note">{why}</p>}
      </div>
      {isOverview && <UncheckedNotes run={shown.run} />}
      <RunView shown={shown} path={path}>
        {isOverview && <RolePurposes />}
      </RunView>
    </>
  );
}

function Explorer({ showcase: { runs, benches } }: { showcase: Showcase }) {
  const [section, wanted, ...path] = route.value.path;
  const kind = (section === 'bench' && benches.length > 0) || runs.length === 0 ? 'bench' : 'run';
  const number = (kind === 'run' ? runs : benches)[Number(wanted) - 1] ? Number(wanted) : 1;
  const [item, bench] = kind === 'run' ? [runs[number - 1]] : [undefined, benches[number - 1]];
  const tab = (of: string, name: string, position: number): [string, string, string] => [
    `${of}/${position + 1}`,
    name,
    href(of, position + 1),
  ];
  const tabs = [
    ...runs.map(({ label }, position) => tab('run', label, position)),
    ...benches.map((one, position) =>
      tab('bench', t(`Bench: ${benchTitle(one)}`, `評測：${benchTitle(one)}`), position),
    ),
  ];
  return (
    <>
      {tabs.length > 1 && (
        <div class="picker">
          <Tabs label={t('Runs', '跑程')} current={`${kind}/${number}`} tabs={tabs} />
        </div>
      )}
      <ErrorBoundary key={`${kind}/${number}`}>
        {bench && (
          <>
            <h1>
              {benchTitle(bench)} <small class="muted">{bench.model}</small>
            </h1>
            <BenchResults id={String(number)} bench={bench} path={path} />
          </>
        )}
        {item && <ShowcasedRun id={String(number)} item={item} path={path} />}
      </ErrorBoundary>
    </>
  );
}

export function ShowcaseApp({ showcase }: { showcase: Showcase }) {
  const stops = useMemo(() => stopsOf(showcase.runs), [showcase]);
  const [section = 'tour', wanted] = route.value.path;
  const isOnTour = section === 'tour' && stops.length > 0;
  return (
    <>
      <header class="top">
        <strong class="grow">{showcase.title || t('Recorded AI runs', 'AI 跑程實錄')}</strong>
        <ShortcutsButton />
        <LanguageSwitch />
      </header>
      <main class="page stack">
        {isOnTour ? <Tour title={showcase.title} stops={stops} wanted={wanted} /> : <Explorer showcase={showcase} />}
      </main>
      {!isOnTour && stops.length > 0 && <BackToTour stops={stops} />}
    </>
  );
}
