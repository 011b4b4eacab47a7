import { useEffect, useRef } from 'preact/hooks';
import { fullTitleOf } from '../../../src/analysis/overview/titles.ts';
import { MEASURE_IDS, MEASURES } from '../../../src/analysis/trends/measures.ts';
import { resultOf, rulesOf, type Version } from '../../../src/analysis/trends/versions.ts';
import { NOT_CHECKED } from '../../../src/analysis/trends/wording.ts';
import { excerpt } from '../../../src/util/text.ts';
import type { RunRow } from '../../host/source.ts';
import { Tag } from '../../shared/components.tsx';
import { dateTime, joined } from '../../shared/format.ts';
import { t, tr } from '../../shared/language.ts';
import { go, href } from '../../shared/router.ts';
import { queryValue, trendsHref } from './address.ts';
import { versionName } from './Plots.tsx';
import { measureText } from './series.ts';

/** The runs behind the point that the address names. */
export function OpenedRuns({ versions, rows }: { versions: Version[]; rows: Map<string, RunRow> }) {
  const dialog = useRef<HTMLDialogElement>(null);
  const [first = 0, last = first] = queryValue('versions').split('-').map(Number);
  const opened = versions.filter(({ number }) => number >= first && number <= last);
  const rule = queryValue('rule');
  const title = rulesOf(versions).get(rule);
  const isOpen = opened.length > 0;
  useEffect(() => (isOpen ? dialog.current?.showModal() : dialog.current?.close()), [isOpen]);
  const heading = title ? tr(title) : t('Runs', '跑程');
  return (
    <dialog
      ref={dialog}
      aria-label={heading}
      onClose={() => isOpen && go(trendsHref({ versions: '', rule: '' }), true)}
    >
      {isOpen && (
        <div class="stack tight">
          <div class="row">
            <h2 class="grow">{heading}</h2>
            <button type="button" onClick={() => dialog.current?.close()}>
              {t('Close', '關閉')}
            </button>
          </div>
          {opened.map(({ number, runs }) => (
            <div key={number} class="stack tight">
              <h3>{versionName(number)}</h3>
              <ul class="plain stack tight">
                {runs.map((run) => {
                  const row = rows.get(run.id);
                  const figures = MEASURE_IDS.map((id) => {
                    const value = MEASURES[id].of(run.sample);
                    return (
                      value !== null &&
                      `${tr(MEASURES[id].name)} ${measureText(id, value, MEASURES[id].isPartial?.(run.sample))}`
                    );
                  });
                  const had = resultOf(run, rule);
                  return (
                    <li key={run.id}>
                      <a href={href('run', run.id)}>{row && excerpt(fullTitleOf(row), 60)}</a>{' '}
                      {title && (
                        <Tag tone={had ? 'error' : 'plain'}>
                          {had === null ? tr(NOT_CHECKED) : had ? t('found', '有發現') : t('not found', '未發現')}
                        </Tag>
                      )}
                      <p class="muted">{joined(run.sample.at && dateTime(run.sample.at), ...figures)}</p>
                    </li>
                  );
                })}
              </ul>
            </div>
          ))}
        </div>
      )}
    </dialog>
  );
}
