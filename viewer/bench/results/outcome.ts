// A rerun's figures in plain words.

import { RULES } from '../../../src/apps/index.ts';
import { MATCHED } from '../../../src/experiments/rerun-results.ts';
import type { Tally } from '../../../src/util/statistics.ts';
import { say, type Text } from '../../../src/util/text.ts';
import type { Tone } from '../../shared/components.tsx';

export const variantName = (position: number): Text =>
  position === 0 ? say('As recorded', '照原樣') : say('Changed', '修改後');

export const metricName = (metric: string): Text =>
  metric === MATCHED
    ? say('Matched the expectation', '符合預期')
    : (RULES.find(({ id }) => id === metric)?.title ?? say(metric, metric));

export function outcomeOf(metric: string, before: Tally, after: Tally, conclusive: boolean): [Text, Tone] {
  const rise = after.k / after.n - before.k / before.n;
  const isFault = metric !== MATCHED;
  if (before.k + after.k === 0)
    return [isFault ? say('Seen on neither side', '兩邊都沒出現') : say('No reply matched', '沒有回覆符合'), 'plain'];
  if (rise === 0) return [say('No difference seen', '沒有看到差異'), 'plain'];
  if (!conclusive) return [say('Too few to tell', '次數太少，還無法判斷'), 'warning'];
  if (!isFault)
    return rise > 0
      ? [say('More replies match', '符合的變多了'), 'good']
      : [say('Fewer match', '符合的變少了'), 'error'];
  if (rise < 0) return [after.k === 0 ? say('Went away', '消失了') : say('Became rarer', '變少了'), 'good'];
  return [before.k === 0 ? say('Came with the change', '修改後才出現') : say('Became more common', '變多了'), 'error'];
}

export const RULE_NOT_TESTABLE = say(
  'This finding cannot be tested on one reply, because it depends on the request, on other calls or on what the app did next. Enter an expectation to test the reply instead.',
  '單看錄到的這則回覆，這條規則不會觸發：它看的是請求、其他呼叫，或應用程式接下來的動作。可以改用「預期」來檢驗回覆。',
);
