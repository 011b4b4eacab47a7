import { subjectOf, titleOf } from '../../src/analysis/overview/titles.ts';
import { excerpt } from '../../src/util/text.ts';
import { awaitsPause, type Match } from '../host/search/jobs.ts';
import { formatTokens } from '../run/usage.ts';
import { callCount, dateTime, joined, messageCount } from '../shared/format.ts';
import { withFind } from '../shared/highlights.tsx';
import { LongList } from '../shared/LongList.tsx';
import { t } from '../shared/language.ts';
import { href } from '../shared/router.ts';
import { FindingCounts } from './FindingCounts.tsx';

export interface Selection {
  /** In the order in which they were selected. */
  ids: string[];
  toggle(id: string): void;
}

interface Props {
  matches: Match[];
  selection: Selection;
  /** The phrase searched for, if any. */
  phrase?: string;
  onEndInSight?(): void;
}

function addressOf({ row: { id }, hit }: Match): string {
  if (!hit) return href('run', id);
  if (hit.note) return withFind(href('run', id, 'notes', hit.note), hit.match);
  return withFind(hit.call === null ? href('run', id) : href('run', id, 'calls', hit.call), hit.match);
}

export function RunList({ matches, selection, phrase, onEndInSight }: Props) {
  return (
    <LongList
      name={phrase ? 'hits' : 'runs'}
      class="run-list"
      label={t('Runs', '跑程')}
      items={matches}
      keyOf={({ row }) => row.id}
      rowHeight={phrase ? 88 : 66}
      takesKeys
      onEndInSight={onEndInSight}
    >
      {({ row, hit }) => {
        const { id, summary } = row;
        const title = excerpt(titleOf(row), 80);
        return (
          <>
            <input
              type="checkbox"
              aria-label={title}
              checked={selection.ids.includes(id)}
              onChange={() => selection.toggle(id)}
            />
            <div class="grow">
              <a href={addressOf({ row, hit })}>
                <strong>{title}</strong>
              </a>{' '}
              {row.name && excerpt(subjectOf(row), 60)}
              <p class="muted">
                {joined(
                  dateTime(row.at),
                  callCount(row.calls),
                  summary && formatTokens(summary.tokens, summary.tokensUnknown ?? awaitsPause(row)),
                  summary?.messages && messageCount(summary.messages),
                  summary?.models.join(', '),
                )}
              </p>
              {hit && (
                <p class="muted">
                  …{hit.before}
                  <mark>{hit.match}</mark>
                  {hit.after}…
                </p>
              )}
            </div>
            <FindingCounts row={row} />
          </>
        );
      }}
    </LongList>
  );
}
