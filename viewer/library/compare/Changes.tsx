import { useMemo } from 'preact/hooks';
import { toleranceOf } from '../../../src/analysis/compare/changed-words.ts';
import { SIDES } from '../../../src/analysis/compare/pair.ts';
import type { Difference } from '../../../src/analysis/compare/steps.ts';
import { CAUSE_NAMES } from '../../../src/analysis/compare/wording.ts';
import type { Clocks } from '../../../src/analysis/volatile/clock.ts';
import { sum } from '../../../src/util/json.ts';
import { diffBlocks, diffWithin } from '../../../src/util/text-diff.ts';
import { Fold } from '../../shared/components.tsx';
import { t, tr } from '../../shared/language.ts';
import { ModelText } from '../../shared/ModelText.tsx';
import { TextDiff } from '../../shared/TextDiff.tsx';
import { sideName } from './sides.tsx';

const [SHORT, LONGEST_MARKED, SHARED_LINES] = [600, 20_000, 0.3];

/** Two long texts with little in common read better side by side than struck through. */
function areUnlike(a: string, b: string): boolean {
  const longest = Math.max(a.length, b.length);
  if (longest < SHORT) return false;
  const shared = sum(diffBlocks(a, b).map((block) => ('same' in block ? block.same.trim().length : 0)));
  return shared < SHARED_LINES * longest && (longest > LONGEST_MARKED || !diffWithin(a, b));
}

/** One part of a step, such as its prompt, with the changed words marked. */
export function Changes({ difference, clocks }: { difference: Difference; clocks: Clocks | undefined }) {
  const { place, a, b } = difference;
  const isUnlike = useMemo(() => areUnlike(a, b), [a, b]);
  const tolerance = useMemo(() => toleranceOf(clocks), [clocks]);
  const marked = <TextDiff before={a} after={b} tolerance={tolerance} brief />;
  return (
    <div class="stack tight compare-changes">
      <h3>{tr(CAUSE_NAMES[place])}</h3>
      {isUnlike ? (
        <>
          <div class="columns">
            {SIDES.map((side) => (
              <div key={side} class={`compare-side ${side}`}>
                <p class="eyebrow">{sideName(side)}</p>
                <ModelText text={difference[side]} preview={400} />
              </div>
            ))}
          </div>
          <Fold title={t('They have little in common. Mark the changes anyway', '兩者差異很大，仍要標出改動')}>
            {marked}
          </Fold>
        </>
      ) : (
        marked
      )}
    </div>
  );
}
