import { useRef } from 'preact/hooks';
import icon from '../icons/icon.svg';
import { host, source } from './host/host.ts';
import { useRecentRuns } from './library/hooks.ts';
import { Sidebar } from './library/Sidebar.tsx';
import { useLatestRun } from './library/use-latest-run.ts';
import { ErrorBoundary, ErrorMessage, FileButton, LanguageSwitch, Loading, Tabs } from './shared/components.tsx';
import { DropZone } from './shared/DropZone.tsx';
import { ShortcutsButton } from './shared/KeyHelp.tsx';
import { t, tr } from './shared/language.ts';
import { lazyComponent } from './shared/lazy-component.tsx';
import { href, route } from './shared/router.ts';
import { Toasts } from './shared/toasts.tsx';

const BinPage = lazyComponent(() => import('./library/bin/BinPage.tsx'), 'BinPage');
const BenchPage = lazyComponent(() => import('./bench/BenchPage.tsx'), 'BenchPage');
const SetupPage = lazyComponent(() => import('./bench/SetupPage.tsx'), 'SetupPage');
const ComparePage = lazyComponent(() => import('./library/compare/ComparePage.tsx'), 'ComparePage');
const LibraryPage = lazyComponent(() => import('./library/LibraryPage.tsx'), 'LibraryPage');
const RunPage = lazyComponent(() => import('./library/run-page/RunPage.tsx'), 'RunPage');
const TrendsPage = lazyComponent(() => import('./library/trends/TrendsPage.tsx'), 'TrendsPage');

const importFiles = async (files: File[]) => (await import('./library/import.ts')).importFiles(files);

type Tab = [id: string, name: string, address: string];

const RECENT_RUNS = 10;
/** These pages are reached from the list of runs, so the header marks Runs while one is open. */
const RUN_SECTIONS = ['run', 'compare', 'replay', 'bin'];

export function App() {
  const { Welcome, Banner, Notice, sections = [] } = host;
  const main = useRef<HTMLElement>(null);
  const [section = 'run', id, ...rest] = route.value.path;
  const recent = useRecentRuns(RECENT_RUNS);
  const latestId = useLatestRun(section === 'run' && !id ? recent.value?.[0]?.id : undefined);
  const runId = section === 'run' ? (id ?? latestId) : undefined;

  function page() {
    if (section === 'bin' && source.bin) return <BinPage />;
    const own = sections.find((one) => one.id === section);
    if (own) return <own.Page key={id} item={id} />;
    if (section === 'bench') return id ? <BenchPage key={id} id={id} path={rest} /> : <SetupPage />;
    if (section === 'trends') return <TrendsPage />;
    if (section === 'runs') return <LibraryPage />;
    if (section === 'compare' && id && rest[0]) return <ComparePage a={id} b={rest[0]} />;
    if (runId) return <RunPage key={runId} id={runId} path={rest} />;
    return recent.value ? <Welcome /> : recent.error ? <ErrorMessage error={recent.error} /> : <Loading />;
  }

  return (
    <>
      <header class="top">
        <button type="button" class="skip" onClick={() => main.current?.focus()}>
          {t('Skip to the content', '跳到內容')}
        </button>
        <a class="brand" href={href()} title={t('Open the latest run', '開啟最新的跑程')}>
          <img src={icon} alt="" width="24" height="24" />
          Crew Recorder
        </a>
        <Tabs
          label={t('Sections', '區段')}
          current={RUN_SECTIONS.includes(section) ? 'runs' : section}
          tabs={[
            ['runs', t('Runs', '跑程'), href('runs')],
            ['trends', t('Trends', '趨勢'), href('trends')],
            ['bench', t('Bench', '評測'), href('bench')],
            ...sections.flatMap(({ id, name }): Tab[] => (name ? [[id, tr(name), href(id)]] : [])),
          ]}
        />
        <div class="row">
          {source.importAll && (
            <FileButton
              label={t('Import', '匯入')}
              accept=".json,.jsonl,.har,.zip,.dat"
              multiple
              onFiles={importFiles}
            />
          )}
          <ShortcutsButton />
          <LanguageSwitch />
        </div>
      </header>
      {Banner && <Banner />}
      <div class="shell">
        {runId && <Sidebar rows={recent.value ?? []} current={runId} />}
        <main ref={main} class="page stack" tabIndex={-1}>
          {Notice && <Notice section={section} />}
          <ErrorBoundary key={`${section}/${runId}`}>{page()}</ErrorBoundary>
        </main>
      </div>
      <Toasts />
      {source.importAll && <DropZone onDrop={importFiles} />}
    </>
  );
}
