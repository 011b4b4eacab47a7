import { judgementsOf, namedJudgementsOf } from '../../src/analysis/checks/judges.ts';
import { costOf } from '../../src/analysis/cost/cost.ts';
import { costText } from '../../src/analysis/cost/wording.ts';
import { messagesOf, timeOfRun } from '../../src/model/run.ts';
import { count } from '../../src/util/text.ts';
import { Figures } from '../shared/components.tsx';
import { duration } from '../shared/format.ts';
import { t, tr } from '../shared/language.ts';
import { useRun } from './context.ts';
import { tokenFigure } from './usage.ts';

const verdictWords = ({ total, pass }: { total: number | null; pass: boolean }) =>
  `${pass ? t('passed', '通過') : t('rejected', '退件')}${total === null ? '' : ` (${total})`}`;

export function RunFigures() {
  const { run } = useRun();
  const figures: [string, string][] = [
    [t('Time in calls', '呼叫時間'), duration(timeOfRun(run))],
    [t('Tokens in', '輸入 token'), tokenFigure(run.calls, ({ input }) => input)],
    [t('Tokens out', '輸出 token'), tokenFigure(run.calls, ({ output }) => output)],
  ];
  if (run.prices) figures.push([t('Estimated cost', '估計費用'), tr(costText(costOf(run.prices, run.calls)))]);
  const [messages, judgements] = [messagesOf(run), judgementsOf(run)];
  if (messages !== null) figures.push([t('Messages', '訊息'), count(messages)]);
  const hasOwnJudge = namedJudgementsOf(run).length > 0;
  if (judgements.length > 0)
    figures.push([
      hasOwnJudge ? t('Verdicts', '評審結果') : t('Review scores', '評審分數'),
      judgements
        .map(({ verdict }) =>
          verdict ? (hasOwnJudge ? verdictWords(verdict) : verdict.total) : t('unreadable', '無法解讀'),
        )
        .join(' → '),
    ]);
  return <Figures figures={figures} />;
}
