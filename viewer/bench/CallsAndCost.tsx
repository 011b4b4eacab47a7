import { useMemo } from 'preact/hooks';
import { costNotes, costText } from '../../src/analysis/cost/wording.ts';
import type { Bench } from '../../src/experiments/bench.ts';
import { likelyCost } from '../../src/experiments/likely-cost.ts';
import { progressOf } from '../../src/experiments/progress.ts';
import { count, paragraph, plural } from '../../src/util/text.ts';
import type { RelayTab } from '../host/host.ts';
import { storedPrices } from '../host/load-run.ts';
import { ErrorMessage } from '../shared/components.tsx';
import { t, tr } from '../shared/language.ts';
import { debounce, useAsync } from '../shared/use-async.ts';

const TYPING_MS = 300;

/**
 * Shows what a bench will use: the number of calls, the daily allowance if the provider reports it, and the likely
 * cost.
 */
export function CallsAndCost({ bench, tab }: { bench: Bench; tab: RelayTab | undefined }) {
  const { value: prices, error } = useAsync(storedPrices, []);
  const allowance = useAsync(
    async (signal) => tab && debounce(TYPING_MS, signal).then(() => tab.callsLeft(bench.model)),
    [tab?.id, bench.model],
  );
  const likely = useMemo(() => prices && likelyCost(bench, prices), [bench, prices]);
  const calls = progressOf(bench).open;
  const left = allowance.loading ? null : (allowance.value ?? null);
  const isShort = left !== null && calls > left;
  return (
    <div class={isShort ? 'note warning stack tight' : 'note stack tight'} role="status">
      <p>
        <strong>{t(`This makes ${plural(calls, 'call')}. `, `這會發出 ${count(calls)} 次呼叫。`)}</strong>
        {left !== null && t(`${left} are left of today's allowance. `, `今天的額度還剩 ${left} 次。`)}
        {isShort &&
          t(
            'The bench stops when the allowance runs out, and you can resume it later. ',
            '額度用完時會停下，之後可以繼續。',
          )}
        {likely && calls > 0 && (
          <strong>{t(`Likely cost: ${costText(likely.cost).en}.`, `預估費用：${costText(likely.cost).zh}。`)}</strong>
        )}
      </p>
      {likely && prices && calls > 0 && (
        <small>
          {likely.cost.dollars !== null && t(`Tokens are estimated ${likely.basis.en}. `, `${likely.basis.zh}。`)}
          {tr(paragraph(costNotes(likely.cost, prices)))}
        </small>
      )}
      <ErrorMessage error={error} />
    </div>
  );
}
