import { costText } from '../../../src/analysis/cost/wording.ts';
import { titleOf } from '../../../src/analysis/overview/titles.ts';
import type { Sample } from '../../../src/analysis/trends/run-sample.ts';
import { count, excerpt, plural } from '../../../src/util/text.ts';
import { isSummarised } from '../../host/search/jobs.ts';
import type { RunRow, RunSummary } from '../../host/source.ts';
import { formatTokens } from '../../run/usage.ts';
import { Card, Loading } from '../../shared/components.tsx';
import { callCount, dateTime, duration, joined, messageCount } from '../../shared/format.ts';
import { t, tr } from '../../shared/language.ts';
import { FindingCounts } from '../FindingCounts.tsx';

/** A run with fewer calls loads so quickly that the placeholder would only flash. */
const FEWEST_CALLS = 200;
const MOST_ROLES = 8;

function findingCount({ findings }: RunSummary, rule: string): string {
  const { length } = findings.filter((finding) => finding.rule === rule);
  return t(plural(length, 'finding'), `${count(length)} 項發現`);
}

function Summary({ row, summary, sample }: { row: RunRow; summary: RunSummary; sample: Sample }) {
  const unlisted = sample.setups.length - MOST_ROLES;
  return (
    <div class="stack glance">
      <p>
        {joined(
          summary.messages !== null && messageCount(summary.messages),
          t(`${duration(sample.ms)} in calls`, `呼叫時間 ${duration(sample.ms)}`),
          formatTokens(summary.tokens, summary.tokensUnknown ?? false),
          sample.cost && `${t('estimated cost', '估計費用')} ${tr(costText(sample.cost))}`,
        )}
      </p>
      <Card title={t('Findings', '發現')} aside={<FindingCounts row={row} />}>
        {sample.faults.map(({ rule, title }) => (
          <p key={rule}>
            {tr(title)} <span class="muted">{findingCount(summary, rule)}</span>
          </p>
        ))}
      </Card>
      <Card title={t('Roles', '角色')}>
        {sample.setups.slice(0, MOST_ROLES).map(({ id, name, models }) => (
          <p key={id}>
            {tr(name)} <span class="muted">{joined(...models)}</span>
          </p>
        ))}
        {unlisted > 0 && <p class="muted">{t(`and ${count(unlisted)} more`, `還有 ${count(unlisted)} 個`)}</p>}
      </Card>
    </div>
  );
}

/** Shown while a run loads. For a long run it shows the stored summary, if that is up to date. */
export function RunPlaceholder({ row }: { row: RunRow }) {
  if (row.calls < FEWEST_CALLS) return <Loading />;
  const { summary } = row;
  const sample = isSummarised(row) && (summary?.sample as Sample | undefined);
  return (
    <>
      <div class="stack tight">
        <h1>{excerpt(titleOf(row), 120)}</h1>
        <p class="row muted" role="status">
          {joined(dateTime(row.at), t(`Reading ${callCount(row.calls)}…`, `正在讀取 ${callCount(row.calls)}…`))}
          <Loading />
        </p>
      </div>
      {summary && sample && <Summary row={row} summary={summary} sample={sample} />}
    </>
  );
}
