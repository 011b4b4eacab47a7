import { signal } from '@preact/signals';
import { useEffect, useState } from 'preact/hooks';
import type { Rule } from '../../src/analysis/rules/rule.ts';
import { plural, say } from '../../src/util/text.ts';
import { source } from '../host/host.ts';
import { loadRows } from '../host/load-run.ts';
import { FILTERS, type Filters } from '../host/search/jobs.ts';
import { useSource } from '../host/use-source.ts';
import { ErrorMessage } from '../shared/components.tsx';
import { Field, SelectField } from '../shared/Field.tsx';
import { t, tr } from '../shared/language.ts';
import { lazyComponent } from '../shared/lazy-component.tsx';
import { go, href, route, useVisitState } from '../shared/router.ts';
import { useRecentRuns, useSearch } from './hooks.ts';
import { RunList, type Selection } from './RunList.tsx';

const DeleteDialog = lazyComponent(() => import('./bin/deleting.tsx'), 'DeleteDialog');
const StandalonePageDialog = lazyComponent(() => import('../run/StandalonePageDialog.tsx'), 'StandalonePageDialog');

const FIRST_PAGE = 12;
const NEXT_PAGE = 50;
const NONE: string[] = [];

const rules = signal<Rule[]>([]);

/**
 * The filter needs only the rules' titles, but importing them loads their code, so that waits until the list is shown.
 */
function useRulesOnce(isListed: boolean): void {
  useEffect(() => {
    if (isListed) import('../../src/apps/index.ts').then(({ RULES }) => (rules.value = RULES));
  }, [isListed]);
}

function AllRuns({ selection }: { selection: Selection }) {
  const [limit, setLimit] = useVisitState('runs loaded', FIRST_PAGE);
  const { value: rows, error } = useRecentRuns(limit);
  useRulesOnce(rows !== undefined);
  if (!rows) return <ErrorMessage error={error} />;
  return (
    <>
      {rows.length === 0 && (
        <p class="note">
          {t('No runs yet.', '還沒有跑程。')} <a href={href()}>{t('Get started', '開始使用')}</a>
        </p>
      )}
      <RunList
        matches={rows.map((row) => ({ row, hit: null }))}
        selection={selection}
        onEndInSight={() => rows.length >= limit && setLimit(limit + NEXT_PAGE)}
      />
    </>
  );
}

function Results({ filters, binned, selection }: { filters: Filters; binned: string[]; selection: Selection }) {
  const { matches, done, total, failed, state, error, stop, retry } = useSearch(filters, binned);
  useRulesOnce(true);
  const found = t(`${plural(matches.length, 'run')} found`, `找到 ${matches.length} 次跑程`);
  const reach = {
    running: t(' so far', '（搜尋中）'),
    stopped: t(` (stopped after searching ${done} of ${total})`, `（已停止，搜尋了 ${done}／${total}）`),
    finished: t(` in ${total}`, `（共 ${total} 次）`),
  };
  return (
    <>
      {error && <ErrorMessage error={say(`The search failed. ${error.en}`, `搜尋失敗。${error.zh}`)} />}
      {failed > 0 && (
        <ErrorMessage error={say(`${plural(failed, 'run')} could not be searched.`, `有 ${failed} 次跑程無法搜尋。`)} />
      )}
      <div class="row">
        {state !== 'failed' && <span role="status">{found + reach[state]}</span>}
        {(state === 'failed' || state === 'stopped') && (
          <button type="button" onClick={retry}>
            {t('Search again', '重新搜尋')}
          </button>
        )}
        {state === 'running' && (
          <>
            <progress aria-label={t('Searching', '搜尋中')} value={done} max={total || 1} />
            <button type="button" onClick={stop}>
              {t('Stop', '停止')}
            </button>
          </>
        )}
      </div>
      <RunList matches={matches} selection={selection} phrase={filters.q} />
    </>
  );
}

export function LibraryPage() {
  const { query } = route.value;
  const typed = Object.fromEntries(FILTERS.map((name) => [name, query.get(name) ?? ''])) as Filters;
  const filters = { ...typed, q: typed.q.trim(), model: typed.model.trim() };
  const [ticked, setTicked] = useVisitState('ticked runs', NONE);
  const { value: tickedRows = [] } = useSource(() => loadRows(ticked), [ticked]);
  const { value: binned } = useSource(async () => ((await source.bin?.list()) ?? []).map(({ id }) => id), []);
  // A selected run drops out when any tab deletes or merges it, and comes back after Undo.
  const chosen = tickedRows.filter(({ id }) => ticked.includes(id));
  const ids = chosen.map(({ id }) => id);
  const [isDeleting, setDeleting] = useState(false);
  const [isMakingPage, setMakingPage] = useState(false);
  const bind = (name: keyof Filters) => ({
    value: typed[name],
    onValue: (value: string) =>
      go(
        `${href('runs')}?${new URLSearchParams(Object.entries({ ...typed, [name]: value }).filter(([, given]) => given))}`,
        true,
      ),
  });
  const selection = {
    ids: ticked,
    toggle: (id: string) => setTicked(ticked.includes(id) ? ticked.filter((other) => other !== id) : [...ticked, id]),
  };
  return (
    <>
      <div class="row">
        <h1 class="grow">{t('Runs', '跑程')}</h1>
        {source.bin && (
          <a class="button quiet" href={href('bin')}>
            {t('Bin', '垃圾桶')}
          </a>
        )}
      </div>
      <search class="fields run-filters">
        <Field type="search" label={t('Search any text', '搜尋任何文字')} {...bind('q')} />
        <SelectField
          label={t('Finding', '發現')}
          options={[['', t('Any', '不限')], ...rules.value.map(({ id, title }): [string, string] => [id, tr(title)])]}
          {...bind('finding')}
        />
        <Field label={t('Model', '模型')} {...bind('model')} />
        <Field type="date" label={t('From', '起始日')} {...bind('from')} />
        <Field type="date" label={t('To', '結束日')} {...bind('to')} />
      </search>
      <div class="row chosen-runs">
        <span class="muted">
          {ids.length > 0
            ? t(`${ids.length} selected`, `已選 ${ids.length} 個`)
            : t('Select runs to:', '勾選跑程後可以：')}
        </span>
        <button type="button" disabled={ids.length !== 2} onClick={() => go(href('compare', ...ids))}>
          {t('Compare two', '比較兩個')}
        </button>
        <button type="button" disabled={ids.length === 0} onClick={() => setMakingPage(true)}>
          {t('Standalone page', '獨立網頁')}
        </button>
        {isMakingPage && <StandalonePageDialog ids={ids} onClose={() => setMakingPage(false)} />}
        {source.bin && (
          <button type="button" class="danger" disabled={ids.length === 0} onClick={() => setDeleting(true)}>
            {t('Delete', '刪除')}
          </button>
        )}
        {isDeleting && <DeleteDialog rows={chosen} onClose={() => setDeleting(false)} />}
      </div>
      {Object.values(filters).some(Boolean) ? (
        binned && <Results filters={filters} binned={binned} selection={selection} />
      ) : (
        <AllRuns selection={selection} />
      )}
    </>
  );
}
