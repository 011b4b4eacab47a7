import { clauses, paragraph, plural, say, type Text } from '../../util/text.ts';
import { isClear, type Shift, type VersionRange } from './shifts.ts';

export const OUTCOMES: Record<Shift['outcome'], Text> = {
  'went-away': say('went away', '消失了'),
  came: say('came', '出現了'),
  rarer: say('became rarer', '變少了'),
  commoner: say('became more common', '變多了'),
  'too-few': say('too few runs to tell', '跑程太少，無法判斷'),
  steady: say('no difference seen', '看不出差異'),
};

export const ONE_VERSION = say(
  'These runs are all of one version. Change a prompt or a tool and record some more. It takes four runs of each version to show that a constant fault went away.',
  '這些跑程都屬於同一個版本。修改提示或工具後再錄幾次：前後各有四次跑程，就能看出原本每次都發生的問題是否消失。',
);

/** An edit of the judge can change its scale. */
export const SCORES_NOTE = say(
  'Review scores can be compared only between versions that use the same review prompt.',
  '只有評審提示相同的版本，分數才能互相比較。',
);

export const NOT_CHECKED = say('not checked', '未檢查');

function sideWords({ k, n, first, last }: VersionRange): Text {
  const span = first === last ? `${first}` : `${first}–${last}`;
  if (n === 0)
    return say(`no run checked in version${first === last ? '' : 's'} ${span}`, `版本 ${span} 沒有可檢查的跑程`);
  return say(
    `${k} of ${plural(n, 'run')} in version${first === last ? '' : 's'} ${span}`,
    `版本 ${span} 的 ${n} 次跑程中有 ${k} 次`,
  );
}

/** A difference that needs more runs than this to confirm is too small to advise on. */
const MOST_RUNS_ADVISED = 100;

const pWords = (p: number) => (p < 0.001 ? 'p < 0.001' : `p = ${Number(p.toPrecision(2))}`);

/** The numbers behind an outcome, and what else to weigh. */
export function evidenceText(shift: Shift): Text {
  const { at, p, threshold, leftOut, runsNeeded, outcome } = shift;
  const [before, after] = [sideWords(shift.before), sideWords(shift.after)];
  const changes = at.changes.map(({ what }) => what);
  const limit = Number(threshold.toPrecision(2));
  const sentences = [
    say(
      `${before.en}, then ${after.en} (Fisher’s test, ${pWords(p)}).`,
      `${before.zh}，之後${after.zh}（Fisher 檢定，${pWords(p)}）。`,
    ),
    isClear(shift) &&
      say(
        `That coincides with version ${at.number} (${clauses(changes).en}).`,
        `這與版本 ${at.number} 的修改同時發生（${clauses(changes).zh}）。`,
      ),
    isClear(shift) &&
      shift.modelsDiffer &&
      say('The models differ too, which could also explain it.', '使用的模型也不同，這也可能是原因。'),
    !isClear(shift) &&
      p < 0.05 &&
      say(
        `Because several versions are compared, p must be under ${limit}.`,
        `因為有多次修改可選，p 必須小於 ${limit}。`,
      ),
    outcome === 'too-few' &&
      runsNeeded !== null &&
      runsNeeded <= MOST_RUNS_ADVISED &&
      runsNeeded > Math.min(shift.before.n, shift.after.n) &&
      say(
        `Confirming a difference of this size takes about ${plural(runsNeeded, 'run')} on each side.`,
        `這樣大小的差異，前後各需要約 ${runsNeeded} 次跑程。`,
      ),
    leftOut > 0 &&
      say(
        `Not counted: ${plural(leftOut, 'run')} that repeated another, gave the rule nothing to check, or set it another test.`,
        `未計入 ${leftOut} 次跑程：與其他跑程重複、沒有可供這項規則檢查的內容，或檢查標準不同。`,
      ),
  ].filter((sentence) => sentence !== false);
  return paragraph(sentences);
}
