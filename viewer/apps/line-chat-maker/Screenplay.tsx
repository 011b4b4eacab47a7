import { useEffect, useMemo, useState } from 'preact/hooks';
import { type Build, type BuildRow, buildsOf } from '../../../src/apps/line-chat-maker/analysis/screenplay/builds.ts';
import type { Call } from '../../../src/model/call.ts';
import { count } from '../../../src/util/text.ts';
import type { ViewProps } from '../../shared/app-views.ts';
import { Card, ShowMore, Tabs, Tag } from '../../shared/components.tsx';
import { HighlightPassages } from '../../shared/highlights.tsx';
import { t, tr } from '../../shared/language.ts';
import { href, route } from '../../shared/router.ts';
import { useAppRun } from './context.ts';
import { MARKS, nameOfRow, ScreenplayRow } from './ScreenplayRow.tsx';

const PAGE = 300;

const differs = ({ outcome }: BuildRow) => outcome in MARKS && outcome !== 'other';

/** Drops the cast list and the closing remarks, which the Writer view shows. */
function dialogueOf(rows: BuildRow[]): BuildRow[] {
  const counts = ({ outcome, bubbles }: BuildRow) => outcome !== 'note' || bubbles.length > 0;
  return rows.slice(Math.max(0, rows.findIndex(counts)), rows.findLastIndex(counts) + 1);
}

/** Each difference with the row before it and the row after. */
const differencesIn = (rows: BuildRow[]) =>
  rows.filter((_, at) => rows.slice(Math.max(0, at - 1), at + 2).some(differs));

function Totals({ rows }: Build) {
  const total = (wanted: string) => rows.filter(({ outcome }) => outcome === wanted).length;
  const kept = rows.filter(({ outcome }) => outcome === 'kept').flatMap(({ bubbles }) => bubbles).length;
  return (
    <p class="row">
      <Tag tone="good">
        {t('As written', '照劇本')} {count(kept)}
      </Tag>
      {Object.entries(MARKS).map(
        ([outcome, { name, tone }]) =>
          total(outcome) > 0 && (
            <Tag key={outcome} tone={tone}>
              {tr(name)} {count(total(outcome))}
            </Tag>
          ),
      )}
    </p>
  );
}

/** `named` is the row that a note is on. */
function Table({ build, rows, named }: { build: Build; rows: BuildRow[]; named: string | null }) {
  const { id, run } = useAppRun();
  const [shown, setShown] = useState(
    PAGE +
      Math.max(
        0,
        rows.findIndex((row) => nameOfRow(row) === named),
      ),
  );
  const numbers = useMemo(() => new Map(run.steps.map((step, at) => [step, at + 1])), [run.steps]);
  function stepOf({ step }: BuildRow) {
    const number = step && numbers.get(step);
    return number ? { number, address: href('run', id, 'executor', number) } : null;
  }
  if (rows.length === 0) return <p class="muted">{t('No difference.', '沒有差異。')}</p>;
  return (
    <>
      <table class="screenplay">
        <thead>
          <tr>
            <th class="line-number">{t('Line', '行')}</th>
            <th>{t('Screenplay', '劇本')}</th>
            <th>{t('Chat', '對話')}</th>
          </tr>
        </thead>
        <tbody>
          {rows.slice(0, shown).map((row, position) => (
            <ScreenplayRow
              key={position}
              row={row}
              step={stepOf(row)}
              call={build.steps.at(-1)?.call}
              isNamed={nameOfRow(row) === named}
            />
          ))}
        </tbody>
      </table>
      {rows.length > shown && <ShowMore onClick={() => setShown(shown + PAGE)} />}
    </>
  );
}

export function ScreenplayExcerpt({ call, row, quote }: { call: Call; row: string; quote: string }) {
  const build = buildsOf(useAppRun().run.steps).find(({ steps }) => steps.some((step) => step.call === call));
  const at = build?.rows.findIndex((one) => nameOfRow(one) === row) ?? -1;
  return (
    <Card title={t('The screenplay compared with the chat', '劇本與對話的對照')}>
      {build && at >= 0 ? (
        <HighlightPassages passages={[quote]}>
          <Table build={build} rows={build.rows.slice(Math.max(0, at - 2), at + 3)} named={row} />
        </HighlightPassages>
      ) : (
        <blockquote class="note-quote">{quote}</blockquote>
      )}
    </Card>
  );
}

export function Screenplay({ item, part }: ViewProps) {
  const { id, run } = useAppRun();
  const named = route.value.query.get('row');
  useEffect(() => {
    // Wait a frame, until the router has scrolled the page to the top.
    requestAnimationFrame(() =>
      document.querySelector('.screenplay [aria-current]')?.scrollIntoView({ block: 'center' }),
    );
  }, [named]);
  const builds = buildsOf(run.steps);
  const build = builds[Number(item) - 1] ?? builds.at(-1);
  if (!build)
    return <p class="note">{t('No build in this run was given a screenplay.', '這次跑程沒有依劇本製作的對話。')}</p>;
  const number = builds.indexOf(build) + 1;
  const view = part === 'differences' ? part : 'all';
  const rows = dialogueOf(build.rows);
  return (
    <Card title={t('The screenplay compared with the chat', '劇本與對話的對照')} aside={<Totals {...build} />}>
      <p class="muted">
        {t(
          'The screenplay that the executor was given, beside the chat that it left. Later edits and fine-tunes are not shown.',
          '執行者拿到的劇本，以及它做完時留下的對話。之後的手動修改與微調不算在內。',
        )}{' '}
        {rows.some(({ outcome }) => outcome === 'unsure') &&
          t(
            'A line marked Unsure may be a stage direction or a manual edit, so it is not reported as a finding.',
            '標為「不確定」的內容可能是舞台指示或手動修改，不會列為發現。',
          )}
      </p>
      {!build.isFinished && (
        <p class="note warning">
          {t(
            'This build did not finish, so the lines that it did not reach are not counted as lost.',
            '這次製作沒有完成，還沒做到的內容不算遺失。',
          )}
        </p>
      )}
      {builds.length > 1 && (
        <Tabs
          label={t('Builds', '各次製作')}
          current={String(number)}
          tabs={builds.map((_, at) => [
            String(at + 1),
            t(`Build ${at + 1}`, `第 ${at + 1} 次製作`),
            href('run', id, 'screenplay', at + 1, view),
          ])}
        />
      )}
      <Tabs
        label={t('Lines to show', '顯示的內容')}
        current={view}
        tabs={[
          ['all', t('All lines', '全部'), href('run', id, 'screenplay', number)],
          ['differences', t('Differences', '只看差異'), href('run', id, 'screenplay', number, 'differences')],
        ]}
      />
      <Table key={`${number} ${view}`} build={build} named={named} rows={view === 'all' ? rows : differencesIn(rows)} />
    </Card>
  );
}
