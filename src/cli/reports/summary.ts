import { judgementsOf } from '../../analysis/checks/judges.ts';
import { costOf } from '../../analysis/cost/cost.ts';
import { costNotes, costText } from '../../analysis/cost/wording.ts';
import { tokenSumOf, tokensText } from '../../analysis/tokens/sum.ts';
import { countCalls } from '../../model/call.ts';
import { callListText } from '../../model/call-names.ts';
import type { Prices } from '../../model/prices.ts';
import type { Role, Run } from '../../model/run.ts';
import { type Judgement, messagesOf, unfinishedOf } from '../../model/run.ts';
import { totalTokens } from '../../providers/calls.ts';
import { addTo } from '../../util/group-by.ts';
import { excerpt, plural } from '../../util/text.ts';
import { pathOf } from '../../util/urls.ts';
import { seconds } from '../output.ts';
import { findingsReport } from './findings.ts';
import { tokenLines } from './tokens.ts';

const NAME_WIDTH = 14;

function roleTokens({ calls }: Role): string {
  const sum = tokenSumOf(calls);
  return sum.tokens ? `${tokensText(sum).en} token${totalTokens(sum.tokens) === 1 ? '' : 's'}` : 'tokens unknown';
}

function runTokens({ calls }: Run): string {
  const sum = tokenSumOf(calls);
  if (!sum.tokens) return 'unknown';
  const [input, output] = [tokensText(sum, ({ input }) => input), tokensText(sum, ({ output }) => output)];
  return `${input.en} in, ${output.en} out${sum.unknown > 0 ? `; unknown for ${plural(sum.unknown, 'call')}` : ''}`;
}

function notReadLines({ calls }: Run): string[] {
  const byAddress = new Map<string, number[]>();
  for (const { index, exchange } of calls.filter(({ notRead }) => notRead)) {
    const address = pathOf(exchange.url);
    addTo(byAddress, address, index);
  }
  return [...byAddress].map(
    ([address, indexes]) => `Not read, in an unknown API: ${address} (call ${indexes.join(', ')})`,
  );
}

function roleCost({ calls }: Role, prices: Prices): string {
  const cost = costOf(prices, calls);
  return cost.dollars === null ? 'cost unknown' : costText(cost).en;
}

function costLines({ calls, prices }: Run): string[] {
  if (!prices) return [];
  const cost = costOf(prices, calls);
  const hint = cost.unknown > 0 || cost.assumed.length > 0 ? ['Give your own prices with --prices.'] : [];
  const notes = [...costNotes(cost, prices).map(({ en }) => en), ...hint];
  return [`Cost: ${costText(cost).en}`, ...notes.map((note) => `  ${note}`)];
}

const roleLine = (role: Role, width: number, prices?: Prices) =>
  [
    `  ${role.name.en.padEnd(width)}`,
    plural(countCalls(role.calls), 'call').padStart(9),
    seconds(role.ms).padStart(9),
    roleTokens(role).padStart(16),
    ...(prices ? [roleCost(role, prices).padStart(12)] : []),
    role.models.join(', '),
  ]
    .join('  ')
    .trimEnd();

const verdictWords = ({ verdict, note }: Judgement) =>
  verdict
    ? [verdict.total, verdict.pass ? 'passed' : 'rejected', note?.en].filter((word) => word != null).join(' ')
    : 'none read';

export function summaryLines(run: Run): string[] {
  const width = run.roles.reduce((widest, { name }) => Math.max(widest, name.en.length), NAME_WIDTH);
  const [judgements, messages] = [judgementsOf(run), messagesOf(run)];
  return [
    ...(run.recording.topic ? [`Topic: ${excerpt(run.recording.topic, 200)}`] : []),
    ...run.roles.map((role) => roleLine(role, width, run.prices)),
    `Tokens: ${runTokens(run)}`,
    ...tokenLines(run),
    ...costLines(run),
    ...notReadLines(run),
    ...(judgements.length > 0 ? [`Verdicts: ${judgements.map(verdictWords).join('; ')}`] : []),
    ...(messages !== null ? [`Messages: ${messages}`] : []),
    ...unfinishedOf(run).map(({ text, call }) => `${text.en} (${callListText([call])})`),
    ...findingsReport(run),
  ];
}
