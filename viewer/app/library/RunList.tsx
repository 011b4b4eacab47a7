import { subjectOf, titleOf } from '../../../src/analysis/titles.ts';
import { excerpt } from '../../../src/core/text.ts';
import { callHref } from '../../run/context.ts';
import { tokenWords } from '../../run/usage.ts';
import { callCount, dateTime, joined, messageCount } from '../../shared/format.ts';
import { href } from '../../shared/router.ts';
import { FindingCounts } from './FindingCounts.tsx';
import type { Match } from './jobs.ts';

export interface Selection {
  /** In the order of choosing. */
  ids: string[];
  toggle(id: string): void;
}

export function RunList({ matches, selection }: { matches: Match[]; selection: Selection }) {
  return (
    <ul class="plain run-list">
      {matches.map(({ row, hit }) => {
        const { id, summary } = row;
        const title = excerpt(titleOf(row), 80);
        return (
          <li key={id}>
            <input
              type="checkbox"
              aria-label={title}
              checked={selection.ids.includes(id)}
              onChange={() => selection.toggle(id)}
            />
            <div class="grow">
              <a href={hit?.call != null ? callHref(id, { index: hit.call }) : href('run', id)}>
                <strong>{title}</strong>
              </a>{' '}
              {row.name && excerpt(subjectOf(row), 60)}
              <p class="muted">
                {joined(
                  dateTime(row.at),
                  callCount(row.calls),
                  summary && tokenWords(summary.tokens, summary.tokensUnknown ?? false),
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
          </li>
        );
      })}
    </ul>
  );
}
