import type { ComponentChildren } from 'preact';
import type { Group, Interval, PromptResult } from '../../../src/experiments/results.ts';
import type { Tally } from '../../../src/util/statistics.ts';
import { percent } from '../../shared/format.ts';
import { t } from '../../shared/language.ts';

/** The address of the replies behind a number. */
export type Link = (prompt: number | 'all', group: Group, ofCase?: number) => string;

export function Range({ low, high, point, top = 1 }: Interval & { point: number; top?: number }) {
  const along = (value: number) => `${Math.max(0, Math.min(100, (100 * value) / top))}%`;
  return (
    <span class="range" aria-hidden="true">
      <span class="whisker" style={{ left: along(low), width: along(high - low) }} />
      <span class="dot" style={{ left: along(point) }} />
    </span>
  );
}

export function Rate({
  name,
  tally: { k, n },
  interval,
  address,
}: {
  name: string;
  tally: Tally;
  interval: Interval;
  address?: string;
}) {
  const Count = address ? 'a' : 'span';
  return (
    <li class="rate">
      <span>{name}</span>
      {n > 0 ? <Range {...interval} point={k / n} /> : <span />}
      {n > 0 ? (
        <Count href={address}>
          {k}/{n}{' '}
          <small>
            ({percent(interval.low)}–{percent(interval.high)})
          </small>
        </Count>
      ) : (
        <span class="muted">{t('Not checked', '未檢查')}</span>
      )}
    </li>
  );
}

export function ByPrompt({
  prompts,
  rows,
}: {
  prompts: PromptResult[];
  rows: [name: string, cell: (prompt: PromptResult, position: number) => ComponentChildren][];
}) {
  return (
    <table class="even">
      <thead>
        <tr>
          <td />
          {prompts.map(({ name }, position) => (
            <th key={position} scope="col">
              {name}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map(([name, cell]) => (
          <tr key={name}>
            <th scope="row">{name}</th>
            {prompts.map((prompt, position) => (
              <td key={position}>{cell(prompt, position)}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export const TestNote = () => (
  <p class="muted">
    {t(
      "Ranges are 95% confidence intervals (Wilson). Each p comes from Fisher's exact test (two-sided), and a difference is conclusive when p is below 0.05.",
      '範圍是 95% Wilson 信賴區間。p 值為雙尾費雪精確檢定，低於 0.05 才算顯著。',
    )}
  </p>
);
