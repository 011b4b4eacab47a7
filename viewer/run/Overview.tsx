import { tokensOf } from '../../src/core/calls.ts';
import { count } from '../../src/core/text.ts';
import { timeOfRun } from '../../src/line-chat-maker/run.ts';
import { duration } from '../shared/format.ts';
import { t } from '../shared/language.ts';
import { Figures, Guard } from '../shared/parts.tsx';
import { useRun } from './context.ts';
import { Findings } from './Findings.tsx';
import { Timeline } from './Timeline.tsx';

export function Overview() {
  const { run } = useRun();
  const { input, output } = tokensOf(run.calls);
  const figures: [string, string][] = [
    [t('Time in calls', '呼叫時間'), duration(timeOfRun(run))],
    [t('Tokens in', '輸入 token'), count(input)],
    [t('Tokens out', '輸出 token'), count(output)],
  ];
  if (run.fromApp) figures.push([t('Messages', '訊息'), count(run.script.messages.length)]);
  if (run.reviews.length > 0)
    figures.push([
      t("Critic's totals", '評審總分'),
      run.reviews.map(({ verdict }) => verdict?.total ?? t('unread', '未讀到')).join(' → '),
    ]);
  return (
    <>
      <Figures figures={figures} />
      <Guard>
        <Findings />
      </Guard>
      <Guard>
        <Timeline />
      </Guard>
    </>
  );
}
