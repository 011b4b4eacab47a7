import { type Finding, findingsOf } from '../analysis/findings.ts';
import type { Role, Run } from '../analysis/run.ts';
import { type Judgement, judgementsOf, messagesOf, unfinishedOf } from '../analysis/run.ts';
import { count, excerpt, plural } from '../core/text.ts';
import { tokensOf, totalTokens } from '../providers/calls.ts';
import { seconds } from './output.ts';

const roleLine = ({ name, calls, ms, tokens, models }: Role) =>
  [
    `  ${name.en.padEnd(14)}`,
    plural(calls.length, 'call').padStart(9),
    seconds(ms).padStart(9),
    plural(totalTokens(tokens), 'token').padStart(16),
    models.join(', '),
  ]
    .join('  ')
    .trimEnd();

const verdictWords = ({ verdict, note }: Judgement) =>
  verdict
    ? [verdict.total, verdict.pass ? 'passed' : 'rejected', note?.en].filter((word) => word !== undefined).join(' ')
    : 'none read';

function findingLines({ severity, rule, what, why, cost, calls }: Finding): string[] {
  const where = calls.length > 0 ? ` (call ${calls.map(({ index }) => index).join(', ')})` : '';
  return ['', `${severity}: ${rule}${where}`, `  ${what.en}`, `  Why:  ${why.en}`, `  Cost: ${cost.en}`];
}

export function summaryLines(run: Run): string[] {
  const { input, output } = tokensOf(run.calls);
  const [findings, judgements, messages] = [findingsOf(run), judgementsOf(run), messagesOf(run)];
  return [
    `Topic: ${excerpt(run.recording.topic, 200)}`,
    ...run.roles.map(roleLine),
    `Tokens: ${count(input)} in, ${count(output)} out`,
    ...(judgements.length > 0 ? [`Verdicts: ${judgements.map(verdictWords).join('; ')}`] : []),
    ...(messages !== null ? [`Messages: ${messages}`] : []),
    ...unfinishedOf(run).map(({ text, call }) => `${text.en} (call ${call.index})`),
    `Findings: ${findings.length}`,
    ...findings.flatMap(findingLines),
  ];
}
