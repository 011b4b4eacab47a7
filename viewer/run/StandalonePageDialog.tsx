import { fullTitleOf } from '../../src/analysis/overview/titles.ts';
import { APPS } from '../../src/apps/index.ts';
import { type ChosenRun, earlierWorkOnPage, listingOnPage, showcasePage } from '../../src/export/showcase/page.ts';
import type { Listing } from '../../src/model/recording.ts';
import { slug } from '../../src/model/recording-names.ts';
import { sameJson, sum } from '../../src/util/json.ts';
import { count, excerpt, plural, UserError } from '../../src/util/text.ts';
import { host, source, untilExportable } from '../host/host.ts';
import { loadBenches } from '../host/load-benches.ts';
import { loadRows, loadRun } from '../host/load-run.ts';
import { useSource } from '../host/use-source.ts';
import { benchTitle } from '../shared/bench-title.ts';
import { ErrorMessage, Loading } from '../shared/components.tsx';
import { Dialog } from '../shared/Dialog.tsx';
import { Excerpts } from '../shared/Excerpts.tsx';
import { Field } from '../shared/Field.tsx';
import { download } from '../shared/files.ts';
import { t } from '../shared/language.ts';
import { useSessionState } from '../shared/session-state.ts';
import { type ReportProgress, withProgress } from '../shared/toasts.tsx';
import { useAsync } from '../shared/use-async.ts';

const asset = async (name: string) => (await fetch(host.standaloneAssets + name)).text();

const countNotes = async (ids: string[]) => sum(await Promise.all(ids.map((id) => source.notes.count(id))));

/** What each run would add to the page. Only one run is in memory at a time. */
async function previewsOf(ids: string[]) {
  const previews = [];
  for (const row of await loadRows(ids)) {
    const run = await loadRun(row.id);
    previews.push({ row, listing: listingOnPage({ run }), excerpts: earlierWorkOnPage(run) });
  }
  return previews;
}

export function StandalonePageDialog({ ids, benchId, onClose }: { ids: string[]; benchId?: string; onClose(): void }) {
  const allBenches = useAsync(loadBenches, []).value?.benches ?? [];
  const draft = `page ${benchId ?? ids.join()}`;
  const [ticked, setTicked] = useSessionState<Record<string, boolean>>(`${draft} benches`, () =>
    benchId ? { [benchId]: true } : {},
  );
  const benches = allBenches.filter(({ id }) => ticked[id]);
  const { value: previews = [], loading, error } = useAsync(() => previewsOf(ids), [ids.join()]);
  const { value: noteCount } = useSource(() => countNotes(ids), [ids.join()]);
  const [withNotes, setWithNotes] = useSessionState(`${draft} notes`, true);
  const [title, setTitle] = useSessionState(`${draft} title`, '');
  const [listings, setListings] = useSessionState<Record<string, Partial<Listing>>>(`${draft} listings`, () => ({}));
  const bind = (id: string, field: keyof Listing, listing: Listing) => ({
    value: listings[id]?.[field] ?? listing[field],
    onValue: (value: string) => setListings({ ...listings, [id]: { ...listings[id], [field]: value } }),
  });

  async function save(report: ReportProgress) {
    await untilExportable();
    const runs: ChosenRun[] = [];
    for (const [position, { row, listing, excerpts }] of previews.entries()) {
      report(position, previews.length);
      const run = await loadRun(row.id);
      if (!sameJson(earlierWorkOnPage(run), excerpts))
        throw new UserError(
          'A run has changed since this dialog opened. Open it again to check what will be published.',
          '對話框開啟後，跑程有了變動。請重新開啟，確認會公開的內容。',
        );
      const { label = '', why = listing.why } = listings[row.id] ?? {};
      runs.push({ run, label: label.trim() || listing.label, why });
    }
    const page = await showcasePage(
      { title, runs, benches, withNotes },
      { script: await asset('showcase.js'), style: await asset('showcase.css') },
      APPS,
    );
    download(`${slug(title) || 'runs'}.html`, page);
  }

  return (
    <Dialog
      title={t('Make a standalone page', '製作獨立網頁')}
      confirm={t('Download page', '下載網頁')}
      ready={!loading && !error && previews.length + benches.length > 0 && noteCount !== undefined}
      onConfirm={() => withProgress(t('Making the page…', '製作網頁中…'), save)}
      onClose={onClose}
    >
      <p class="muted">
        {t(
          'You get one HTML file that opens in any browser and needs no network. API keys, private hosts and job ids are masked.',
          '你會得到一個 HTML 檔，任何瀏覽器都能開，不需要網路。API 金鑰、私有主機與工作編號都會遮蔽。',
        )}
      </p>
      <Field label={t('Title', '標題')} value={title} onValue={setTitle} />
      {noteCount ? (
        <label class="check">
          <input
            type="checkbox"
            checked={withNotes}
            onChange={({ currentTarget }) => setWithNotes(currentTarget.checked)}
          />
          {t(
            `Publish ${plural(noteCount, 'note')}, as a guided tour. Anyone with the page can read them.`,
            `公開 ${count(noteCount)} 則筆記，做成導覽。拿到網頁的人都看得到。`,
          )}
        </label>
      ) : null}
      {loading ? <Loading /> : <ErrorMessage error={error} />}
      {previews.map(({ row, listing, excerpts }) => (
        <section key={row.id} class="stack tight">
          <h3>{excerpt(fullTitleOf(row), 60)}</h3>
          <Field
            label={t('Label (the text of this run’s button)', '標籤（按鈕上的文字）')}
            placeholder={listing.label}
            {...bind(row.id, 'label', listing)}
          />
          <Field
            label={t('What to look at in this run', '看點：這一次要看什麼')}
            rows={2}
            {...bind(row.id, 'why', listing)}
          />
          <Excerpts excerpts={excerpts} />
        </section>
      ))}
      {allBenches.map((bench) => (
        <label key={bench.id} class="check">
          <input
            type="checkbox"
            checked={benches.includes(bench)}
            onChange={({ currentTarget }) => setTicked({ ...ticked, [bench.id]: currentTarget.checked })}
          />
          {t('Include the bench: ', '加入評測：')}
          {benchTitle(bench)}
        </label>
      ))}
    </Dialog>
  );
}
