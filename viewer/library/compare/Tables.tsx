// The verdicts, findings and costs of two runs, side by side.
import type { ComponentChildren, RenderableProps } from 'preact';
import { mapPair, type Pair, SIDES } from '../../../src/analysis/compare/pair.ts';
import type { Pairing } from '../../../src/analysis/compare/steps.ts';
import type { Summary } from '../../../src/analysis/compare/summary.ts';
import { verdictText } from '../../../src/analysis/compare/wording.ts';
import { addCosts } from '../../../src/analysis/cost/cost.ts';
import { costNotes, costText } from '../../../src/analysis/cost/wording.ts';
import { findingsOf } from '../../../src/analysis/findings/index.ts';
import { unique } from '../../../src/util/json.ts';
import { count, paragraph } from '../../../src/util/text.ts';
import { costLabel } from '../../run/Cost.tsx';
import { findingHref } from '../../run/FindingLink.tsx';
import { scoreName } from '../../run/Scorecard.tsx';
import { tokenFigure, tokenLabel } from '../../run/usage.ts';
import { Card, Tag } from '../../shared/components.tsx';
import { duration, joined } from '../../shared/format.ts';
import { t, tr } from '../../shared/language.ts';
import { sideName } from './sides.tsx';

type Row = [name: string, cells: Pair<ComponentChildren>];

interface Props {
  pairing: Pairing;
  summary: Summary;
}

function Table({ title, rows, children }: RenderableProps<{ title: string; rows: Row[] }>) {
  if (rows.length === 0) return null;
  return (
    <Card title={title}>
      <table class="even">
        <thead>
          <tr>
            <td />
            {SIDES.map((side) => (
              <th key={side} scope="col">
                {sideName(side)}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(([name, { a, b }], position) => (
            <tr key={position}>
              <th scope="row">{name}</th>
              <td>{a ?? '–'}</td>
              <td>{b ?? '–'}</td>
            </tr>
          ))}
        </tbody>
      </table>
      {children}
    </Card>
  );
}

export function Verdicts({ summary: { verdicts, scores } }: Props) {
  const rounds = Array.from({ length: Math.max(verdicts.a.length, verdicts.b.length) }, (_, at): Row => {
    const cells = mapPair(verdicts, ({ [at]: verdict }) =>
      verdict === undefined ? null : <Tag tone={verdict?.pass ? 'good' : 'warning'}>{tr(verdictText(verdict))}</Tag>,
    );
    return [t(`Verdict ${at + 1}`, `第 ${at + 1} 次評審`), cells];
  });
  const names = unique([...Object.keys(scores.a), ...Object.keys(scores.b)]);
  const rows = [...rounds, ...names.map((name): Row => [scoreName(name), { a: scores.a[name], b: scores.b[name] }])];
  if (scores.rule.a || scores.rule.b)
    rows.push([t('Pass line', '及格線'), mapPair(scores.rule, (rule) => rule && tr(rule))]);
  return (
    <Table title={t('Verdicts', '評審結果')} rows={rows}>
      {names.length > 0 && (
        <p class="muted">
          {t('The scores are those of the last verdict that could be read.', '各項分數取自最後一份讀得懂的判決。')}
        </p>
      )}
    </Table>
  );
}

export function Findings({ pairing: { runs }, summary: { findings } }: Props) {
  const rows = [...findings.removed, ...findings.added, ...findings.kept].map((rule): Row => {
    const found = mapPair(runs, (run) => findingsOf(run).filter((finding) => finding.rule === rule));
    const cells = mapPair(found, ([first, ...more], side) => {
      if (!first) return side === 'b' ? <Tag tone="good">{t('Gone', '消失')}</Tag> : null;
      return (
        <a href={findingHref(runs[side].recording.id, first)}>
          <Tag tone={first.severity === 'error' ? 'error' : 'warning'}>
            {found.a.length === 0 ? t('New', '新出現') : t('Found', '有')}
            {more.length > 0 && ` ×${count(more.length + 1)}`}
          </Tag>
        </a>
      );
    });
    const title = (found.a[0] ?? found.b[0])?.title;
    return [title ? tr(title) : rule, cells];
  });
  return <Table title={t('Findings', '發現')} rows={rows} />;
}

export function Costs({ pairing: { runs, roles }, summary: { cost, ms, messages } }: Props) {
  const rows: Row[] = [
    [t('Estimated cost', '估計費用'), mapPair(cost, (one) => one && <strong>{tr(costText(one))}</strong>)],
    ['Tokens', mapPair(runs, ({ calls }) => tokenFigure(calls))],
    [t('Time in calls', '呼叫時間'), mapPair(ms, (one) => duration(one))],
  ];
  if (messages.a !== null || messages.b !== null) rows.push([t('Messages', '訊息'), messages]);
  for (const pair of roles) {
    const name = (pair.b ?? pair.a)?.name;
    const facts = mapPair(
      pair,
      (role, side) =>
        role && joined(...role.models, duration(role.ms), tokenLabel(role.calls), costLabel(runs[side], role.calls)),
    );
    if (name) rows.push([tr(name), facts]);
  }
  const { prices } = runs.b;
  return (
    <Table title={t('Cost, tokens and time', '費用、token 與時間')} rows={rows}>
      {prices && cost.a && cost.b && (
        <p class="muted">{tr(paragraph(costNotes(addCosts([cost.a, cost.b]), prices)))}</p>
      )}
    </Table>
  );
}
