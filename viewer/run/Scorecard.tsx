import type { PassRule, Verdict } from '../../src/analysis/verdicts/read-verdict.ts';
import { say, type Text } from '../../src/util/text.ts';
import { t, tr } from '../shared/language.ts';

const TOP_SCORE = 10;

const SCORE_NAMES = new Map<string, Text>([
  ['arc', say('arc', '劇情弧')],
  ['voice', say('voice', '角色聲音')],
  ['form', say('form', '形式運用')],
  ['pacing', say('pacing', '節奏')],
  ['real', say('real', '真實感')],
  ['logic', say('logic', '情境合理')],
  ['share', say('share', '傳播力')],
]);

export const scoreName = (name: string): string => tr(SCORE_NAMES.get(name) ?? say(name, name));

function Bar({ name, value, top, line }: { name: string; value: number; top: number; line: number | null }) {
  const along = (amount: number) => `${Math.max(0, Math.min(100, (100 * amount) / top))}%`;
  const isLow = line !== null && value < line;
  return (
    <li class={isLow ? 'score low' : 'score'}>
      <span>{name}</span>
      <span class="track" aria-hidden="true">
        <span class="fill" style={{ width: along(value) }} />
        {line !== null && <span class="line" style={{ left: along(line) }} />}
      </span>
      <strong>
        {value}
        {isLow && ` < ${line}`}
      </strong>
    </li>
  );
}

/** The tick on each bar is the pass line of this call's own prompt. */
export function Scorecard({ verdict: { scores, total }, rule }: { verdict: Verdict; rule: PassRule | null }) {
  const entries = Object.entries(scores);
  return (
    <ul class="plain">
      {entries.map(([name, value]) => (
        <Bar key={name} name={scoreName(name)} value={value} top={TOP_SCORE} line={rule?.each ?? null} />
      ))}
      <Bar
        name={t('Total', '總分')}
        value={total}
        top={Math.max(entries.length * TOP_SCORE, total, 1)}
        line={rule?.total ?? null}
      />
    </ul>
  );
}
