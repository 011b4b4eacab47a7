import type { ComponentChildren } from 'preact';
import { useMemo } from 'preact/hooks';
import { compareRuns, pairRoles, toolsOf, whatIsTheSame } from '../../src/analysis/compare.ts';
import { both, type Pair } from '../../src/analysis/compare-setup.ts';
import { findingsOf } from '../../src/analysis/findings.ts';
import { messagesOf, type Run } from '../../src/analysis/run.ts';
import { fullTitleOf } from '../../src/analysis/titles.ts';
import { unique } from '../../src/core/json.ts';
import { excerpt } from '../../src/core/text.ts';
import { scoreName } from '../run/Scorecard.tsx';
import { tokenFact, tokenFigure } from '../run/usage.ts';
import { duration, joined } from '../shared/format.ts';
import { useAsync } from '../shared/hooks.ts';
import { language, t, tr } from '../shared/language.ts';
import { Card, Fold, Loading, Problem, Tag } from '../shared/parts.tsx';
import { go, href } from '../shared/router.ts';
import { TextDiff } from '../shared/TextDiff.tsx';
import { Dialog, type RunDialogProps } from './Dialog.tsx';
import { useOtherRun } from './OtherRun.tsx';
import { loadRun } from './store-hooks.ts';

type Row = [name: string, a: ComponentChildren, b: ComponentChildren];

function SideBySide({ title, runs, rows }: { title: string; runs: Pair<Run>; rows: Row[] }) {
  if (rows.length === 0) return null;
  return (
    <Card title={title}>
      <table class="even">
        <thead>
          <tr>
            <td />
            {[runs.a, runs.b].map(({ recording }, side) => (
              <th key={side} scope="col">
                <a href={href('run', recording.id)}>{excerpt(fullTitleOf(recording), 24)}</a>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(([name, a, b], position) => (
            <tr key={position}>
              <th scope="row">{name}</th>
              <td>{a ?? '–'}</td>
              <td>{b ?? '–'}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </Card>
  );
}

function Compared({ runs }: { runs: Pair<Run> }) {
  const titles = new Map(
    [runs.a, runs.b].flatMap((run) => findingsOf(run)).map(({ rule, title }) => [rule, tr(title)]),
  );
  const titleOf = (rule: string) => titles.get(rule) ?? rule;
  const { highlights, roles, tools, scores, findings, ms, sameRequests } = useMemo(
    () => compareRuns(runs.a, runs.b, (rule) => t(`“${titleOf(rule)}”`, `「${titleOf(rule)}」`)),
    [runs, language.value],
  );
  const present = <Tag tone="warning">{t('Found', '有')}</Tag>;
  const scoreRows = unique([...Object.keys(scores.a), ...Object.keys(scores.b)]).map(
    (name): Row => [scoreName(name), scores.a[name], scores.b[name]],
  );
  const pairs = pairRoles(runs);
  const roleRows = roles.map((role): Row => {
    const facts = (side: 'a' | 'b') =>
      role.calls[side]
        ? joined(
            ...role.models[side],
            duration(role.ms[side]),
            tokenFact(pairs.find((pair) => (pair.a ?? pair.b)?.id === role.id)?.[side]?.calls ?? []),
          )
        : null;
    return [tr(role.name), facts('a'), facts('b')];
  });
  const prompted = roles.filter(({ prompt }) => prompt.changed || (prompt.a && prompt.b));
  const messages = both(runs, messagesOf);
  const toolText = (run: Run) => JSON.stringify(toolsOf(run), null, 1);
  return (
    <>
      <Card title={t('What changed', '有哪些改變')}>
        {highlights.length === 0 && <p>{tr(whatIsTheSame({ sameRequests }))}</p>}
        <ul>
          {highlights.map((highlight) => (
            <li key={highlight.en}>{tr(highlight)}</li>
          ))}
        </ul>
      </Card>
      <div class="columns">
        <SideBySide
          title={t('Findings', '發現')}
          runs={runs}
          rows={[
            ...findings.removed.map(
              (rule): Row => [
                titleOf(rule),
                present,
                <Tag key={rule} tone="good">
                  {t('Gone', '消失')}
                </Tag>,
              ],
            ),
            ...findings.added.map(
              (rule): Row => [
                titleOf(rule),
                null,
                <Tag key={rule} tone="error">
                  {t('New', '新出現')}
                </Tag>,
              ],
            ),
            ...findings.kept.map((rule): Row => [titleOf(rule), present, present]),
          ]}
        />
        <SideBySide
          title={t('Scores', '分數')}
          runs={runs}
          rows={
            scoreRows.length > 0
              ? [
                  ...scoreRows,
                  [t('Total', '總分'), scores.total.a, scores.total.b],
                  [t('Pass line', '及格線'), scores.rule.a && tr(scores.rule.a), scores.rule.b && tr(scores.rule.b)],
                ]
              : []
          }
        />
      </div>
      <SideBySide
        title={t('Models, time and tokens', '模型、時間與 token')}
        runs={runs}
        rows={[
          ...roleRows,
          [t('Time', '時間'), duration(ms.a), duration(ms.b)],
          ['Tokens', tokenFigure(runs.a.calls), tokenFigure(runs.b.calls)],
          ...(messages.a === null && messages.b === null
            ? []
            : [[t('Messages', '訊息'), messages.a, messages.b] satisfies Row]),
        ]}
      />
      {toolText(runs.a) !== toolText(runs.b) && (
        <Card title={t('Tool schemas', '工具 schema')}>
          <ul class="plain">
            {tools.added.map((path) => (
              <li key={path}>
                <ins>
                  <code>+ {path}</code>
                </ins>
              </li>
            ))}
            {tools.removed.map((path) => (
              <li key={path}>
                <del>
                  <code>− {path}</code>
                </del>
              </li>
            ))}
            {tools.changed.map((path) => (
              <li key={path}>
                <code>~ {path}</code>
              </li>
            ))}
          </ul>
          <Fold title={t('Line by line', '逐行比較')}>
            <TextDiff before={toolText(runs.a)} after={toolText(runs.b)} />
          </Fold>
        </Card>
      )}
      {prompted.length > 0 && (
        <Card title={t('System prompts', '系統提示')}>
          {prompted.map(({ id, name, prompt }) => (
            <Fold
              key={id}
              open={prompt.changed}
              title={joined(tr(name), prompt.changed ? t('changed', '有改動') : t('the same', '相同'))}
            >
              <TextDiff before={prompt.a} after={prompt.b} />
            </Fold>
          ))}
        </Card>
      )}
    </>
  );
}

export function ComparePage({ a, b }: Pair<string>) {
  const { value: runs, error } = useAsync(async () => ({ a: await loadRun(a), b: await loadRun(b) }), [a, b]);
  if (!runs) return error ? <Problem error={error} /> : <Loading />;
  return (
    <>
      <div class="row">
        <h1 class="grow">
          {excerpt(fullTitleOf(runs.a.recording), 40)} → {excerpt(fullTitleOf(runs.b.recording), 40)}
        </h1>
        <a class="button" href={href('compare', b, a)}>
          {t('Swap', '對調')}
        </a>
      </div>
      <Compared runs={runs} />
    </>
  );
}

export function CompareDialog({
  run: {
    recording: { id },
  },
  onClose,
}: RunDialogProps) {
  const { otherId = '', picker } = useOtherRun(id);
  return (
    <Dialog
      title={t('Compare two runs', '比較兩次跑程')}
      confirm={t('Compare', '比較')}
      ready={otherId !== ''}
      onConfirm={() => go(href('compare', id, otherId))}
      onClose={onClose}
    >
      {picker}
    </Dialog>
  );
}
