import { costOf } from '../../../src/analysis/cost/cost.ts';
import { costText } from '../../../src/analysis/cost/wording.ts';
import { countsAsCall } from '../../../src/model/call.ts';
import type { Run } from '../../../src/model/run.ts';
import { changedParts, type Fork, reachableCalls } from '../../../src/replay/fork.ts';
import { plural } from '../../../src/util/text.ts';
import { changeText } from '../../shared/fork-words.ts';
import { t, tr } from '../../shared/language.ts';

/** What the user is told before a fork pays for anything. */
export function Spending({ run, fork, repeats = 1 }: { run: Run; fork: Fork; repeats?: number }) {
  const calls = reachableCalls(run, fork);
  const number = calls.filter(({ exchange }) => countsAsCall(exchange)).length;
  const cost = run.prices ? tr(costText(costOf(run.prices, calls))) : t('unknown', '不明');
  return (
    <>
      <p>{changeText(changedParts(run, fork))}</p>
      <p class="note warning">
        <strong>{t('This goes live, and can cost money. ', '這會實際呼叫，可能產生費用。')}</strong>
        {t(
          `Calls that differ from the recording go to the provider, with your pipeline’s own key. From here on the recording has ${plural(number, 'call')} (cost: ${cost}), and a changed run may make more. Your pipeline’s tools run again.`,
          `與錄製檔不同的呼叫，會用流程自己的金鑰送到供應商。錄製檔從這裡起有 ${number} 次呼叫（費用：${cost}），修改後可能更多。流程的工具也會再執行一次。`,
        )}
        {repeats > 1 && t(` All of that happens ${repeats} times.`, `以上會重複 ${repeats} 次。`)}
      </p>
    </>
  );
}
