import { tokensOf, totalTokens } from '../core/calls.ts';
import { count, excerpt, plural } from '../core/text.ts';
import { type Finding, findingsOf } from '../line-chat-maker/findings.ts';
import type { Role, Run } from '../line-chat-maker/run.ts';
import { unfinishedWork } from '../line-chat-maker/unfinished.ts';
import { passNote } from '../line-chat-maker/verdict.ts';
import type { Review } from '../line-chat-maker/writing.ts';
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

const verdictWords = ({ verdict }: Review) =>
  verdict
    ? [verdict.total, verdict.pass ? 'passed' : 'rejected', passNote(verdict)?.en]
        .filter((word) => word !== undefined)
        .join(' ')
    : 'none read';

function findingLines({ severity, rule, what, why, cost, calls }: Finding): string[] {
  const where = calls.length > 0 ? ` (call ${calls.map(({ index }) => index).join(', ')})` : '';
  return ['', `${severity}: ${rule}${where}`, `  ${what.en}`, `  Why:  ${why.en}`, `  Cost: ${cost.en}`];
}

export function summaryLines(run: Run): string[] {
  const { input, output } = tokensOf(run.calls);
  const findings = findingsOf(run);
  return [
    `Topic: ${excerpt(run.recording.topic, 200)}`,
    ...run.roles.map(roleLine),
    `Tokens: ${count(input)} in, ${count(output)} out`,
    ...(run.reviews.length > 0 ? [`Verdicts: ${run.reviews.map(verdictWords).join('; ')}`] : []),
    ...(run.fromApp ? [`Messages: ${run.script.messages.length}`] : []),
    ...unfinishedWork(run).map(({ text, call }) => `${text.en} (call ${call.index})`),
    `Findings: ${findings.length}`,
    ...findings.flatMap(findingLines),
  ];
}
