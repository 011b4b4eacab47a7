import { useState } from 'preact/hooks';
import type { JudgeBench } from '../../../src/experiments/bench.ts';
import { GROUPS, type Group, type Judged, judgedTrials } from '../../../src/experiments/results.ts';
import { say, type Text } from '../../../src/util/text.ts';
import { ShowMore, Tag } from '../../shared/components.tsx';
import { duration, joined } from '../../shared/format.ts';
import { t, tr } from '../../shared/language.ts';
import { TrialReply } from './TrialReply.tsx';

export const GROUP_NAMES: Record<Group, Text> = {
  caught: say('Verdicts on cases that should fail', '對應該退件案例的判決'),
  falseRejections: say('Verdicts on cases that should pass', '對應該通過案例的判決'),
  readable: say('Verdicts', '判決'),
  unparsed: say('Unreadable replies', '無法解讀的回覆'),
  failed: say('Failed calls', '失敗的呼叫'),
  ruleBroken: say('Broke its pass rule or went over a score cap', '違反及格規則或上限'),
  passRuleBroken: say('Broke its pass rule', '違反及格規則'),
  capBroken: say('Went over a score cap', '超過分數上限'),
};

const PAGE = 50;

function Reply({ bench, trial }: { bench: JudgeBench; trial: Judged }) {
  const { verdict, note } = trial;
  return (
    <li class="card stack tight">
      <div class="row">
        <h3>{joined(bench.prompts[trial.prompt]?.name, bench.cases[trial.case]?.name, `#${trial.repeat + 1}`)}</h3>
        {verdict && (
          <Tag tone={verdict.pass ? 'good' : 'warning'}>
            {joined(verdict.pass ? t('Pass', '通過') : t('Reject', '退件'), verdict.total?.toString())}
          </Tag>
        )}
        {trial.breaksPassRule && <Tag tone="error">{tr(GROUP_NAMES.passRuleBroken)}</Tag>}
        {trial.breaksCap && <Tag tone="error">{tr(GROUP_NAMES.capBroken)}</Tag>}
        <span class="muted">{joined(trial.model, duration(trial.ms))}</span>
      </div>
      {note && <p class="note warning">{tr(note)}</p>}
      <TrialReply trial={trial} />
    </li>
  );
}

export function Replies({
  bench,
  path: [prompt, wanted, ofCase],
  back,
}: {
  bench: JudgeBench;
  path: string[];
  back: string;
}) {
  const [shown, setShown] = useState(PAGE);
  const group = wanted && Object.hasOwn(GROUPS, wanted) ? (wanted as Group) : 'readable';
  const trials = judgedTrials(bench).filter(
    (trial) =>
      GROUPS[group](trial) &&
      (prompt === 'all' || trial.prompt === Number(prompt)) &&
      (ofCase === undefined || trial.case === Number(ofCase)),
  );
  return (
    <>
      <div class="row">
        <h2 class="grow">
          {tr(GROUP_NAMES[group])} ({trials.length})
        </h2>
        <a class="button" href={back}>
          {t('Back to the results', '回到結果')}
        </a>
      </div>
      <ul class="plain stack tight">
        {trials.slice(0, shown).map((trial, position) => (
          <Reply key={position} bench={bench} trial={trial} />
        ))}
      </ul>
      {trials.length > shown && <ShowMore onClick={() => setShown(shown + PAGE)} />}
    </>
  );
}
