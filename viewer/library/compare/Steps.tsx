// The first difference between two runs, and then each of their steps.
import { useMemo, useState } from 'preact/hooks';
import { SIDES } from '../../../src/analysis/compare/pair.ts';
import { causesOf, firstDifferenceIn, type PairedStep, type Pairing } from '../../../src/analysis/compare/steps.ts';
import { inputOf, outputOf, promptOf } from '../../../src/analysis/compare/texts.ts';
import { CAUSE_NAMES, NO_DIFFERENCE, reasonsOf, stepsThatDiffer } from '../../../src/analysis/compare/wording.ts';
import { count, paragraph, plural } from '../../../src/util/text.ts';
import { CallLine, callName } from '../../run/CallLine.tsx';
import { RoleName } from '../../run/RoleName.tsx';
import { Card, Fold, ShowMore, Tag } from '../../shared/components.tsx';
import { t, tr } from '../../shared/language.ts';
import { ModelText } from '../../shared/ModelText.tsx';
import { Changes } from './Changes.tsx';
import { InRun, sideName } from './sides.tsx';

const PAGE = 30;

type Props = Pick<Pairing, 'runs'> & { step: PairedStep };

function StepName({ runs, step: { a, b, roles } }: Props) {
  const [run, role] = roles.b ? [runs.b, roles.b] : [runs.a, roles.a];
  const first = a ?? b;
  return (
    <>
      <strong>
        <InRun run={run}>{role && <RoleName role={role} />}</InRun>
      </strong>{' '}
      <span class="muted">
        {first && callName(first)}
        {a && b && a.index !== b.index && ` → ${b.index}`}
      </span>
    </>
  );
}

const CallLines = ({ runs, step }: Props) => (
  <div class="columns compare-calls">
    {SIDES.map((side) => {
      const call = step[side];
      return (
        <div key={side}>
          <span class="eyebrow">{sideName(side)}</span>
          <InRun run={runs[side]}>
            {call ? <CallLine call={call} /> : <p class="muted">{t('No such call', '沒有這次呼叫')}</p>}
          </InRun>
        </div>
      );
    })}
  </div>
);

/** The prompt, input and reply that are the same in both runs, or that only one of them has. */
function OtherTexts({ runs, step: { a, b, differences } }: Props) {
  const [run, call] = b ? [runs.b, b] : [runs.a, a];
  if (!call) return null;
  const texts = [
    ['prompt', promptOf(call)],
    ['input', inputOf(run, call)],
    ['reply', outputOf(call)],
  ] as const;
  return (
    <>
      {texts
        .filter(([place, text]) => text && !differences.some((one) => one.place === place))
        .map(([place, text]) => (
          <Fold
            key={place}
            open={!(a && b) && place === 'reply'}
            title={tr(CAUSE_NAMES[place]) + (a && b ? t(': the same', '：相同') : '')}
          >
            <ModelText text={text} preview={600} />
          </Fold>
        ))}
    </>
  );
}

const StepBody = (props: Props) => (
  <>
    {props.step.differences.map((difference) => (
      <Changes key={difference.place} difference={difference} clocks={props.step.clocks} />
    ))}
    <OtherTexts {...props} />
    <CallLines {...props} />
  </>
);

export function FirstDifference({ pairing }: { pairing: Pairing }) {
  const [step, { runs }] = [firstDifferenceIn(pairing), pairing];
  if (!step) return <p class="note">{tr(NO_DIFFERENCE)}</p>;
  const before = pairing.steps.indexOf(step);
  return (
    <section class="card stack tight compare-lead">
      <h2>{t('First difference', '第一個差異')}</h2>
      <p class="compare-reason">
        <StepName runs={runs} step={step} />
        <br />
        {tr(paragraph(reasonsOf(step)))}{' '}
        {before > 0 && (
          <span class="muted">
            {t(
              `Before this, the runs are the same for ${plural(before, 'step')}.`,
              `在這之前的 ${count(before)} 步都相同。`,
            )}
          </span>
        )}
      </p>
      <StepBody runs={runs} step={step} />
    </section>
  );
}

function StepRow(props: Props) {
  const causes = causesOf(props.step);
  const title = (
    <>
      <StepName {...props} />
      <span class="compare-causes">
        {causes.length === 0 && <span class="muted">{t('The same', '相同')}</span>}
        {causes.map((cause) => (
          <Tag key={cause} tone={cause === 'reply' || cause === 'input' || cause === 'history' ? 'plain' : 'warning'}>
            {tr(CAUSE_NAMES[cause])}
          </Tag>
        ))}
      </span>
    </>
  );
  return (
    <li>
      <Fold title={title}>
        <StepBody {...props} />
      </Fold>
    </li>
  );
}

export function Steps({ pairing: { runs, steps } }: { pairing: Pairing }) {
  const differing = useMemo(() => steps.filter((step) => causesOf(step).length > 0), [steps]);
  const [showsAll, setShowsAll] = useState(steps.length <= PAGE);
  const [limit, setLimit] = useState(PAGE);
  const listed = showsAll ? steps : differing;
  return (
    <Card
      title={t('Step by step', '逐步比較')}
      aside={<span class="muted">{tr(stepsThatDiffer(differing.length, steps.length))}</span>}
    >
      {differing.length < steps.length && (
        <label class="check muted">
          <input type="checkbox" checked={showsAll} onChange={() => setShowsAll(!showsAll)} />
          {t('Show the steps that are the same', '顯示相同的步驟')}
        </label>
      )}
      <ol class="plain compare-steps">
        {listed.slice(0, limit).map((step) => (
          <StepRow key={`${step.a?.index} ${step.b?.index}`} runs={runs} step={step} />
        ))}
      </ol>
      {listed.length > limit && <ShowMore onClick={() => setLimit(limit * 3)} />}
    </Card>
  );
}
