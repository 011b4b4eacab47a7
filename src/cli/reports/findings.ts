import { moneyOfFinding } from '../../analysis/cost/finding-cost.ts';
import { callSiteOf } from '../../analysis/findings/call-site.ts';
import { LOOKED_FOR, suggestedChecks } from '../../analysis/findings/coverage.ts';
import { effectsIn, type FindingGroup, type FindingNode, groupFindings } from '../../analysis/findings/groups.ts';
import { type Finding, findingsOf, hintsOf } from '../../analysis/findings/index.ts';
import { callListText } from '../../model/call-names.ts';
import type { Prices } from '../../model/prices.ts';
import type { Run } from '../../model/run.ts';
import { unique } from '../../util/json.ts';
import { count, excerpt } from '../../util/text.ts';

const MAX_OF_RULE = 5;
const MAX_CALLS = 20;
const MAX_ROLES = 5;
const MAX_EVIDENCE = 5;
const EVIDENCE_LENGTH = 160;

const andMore = (all: unknown[], shown: number) =>
  all.length > shown ? [`and ${count(all.length - shown)} more`] : [];

/** Keeps both ends of a long text, since a truncated reply shows its fault at the end. */
function shortened(text: string): string {
  const characters = [...text.replace(/\s+/g, ' ').trim()];
  if (characters.length <= EVIDENCE_LENGTH) return characters.join('');
  return `${excerpt(text, EVIDENCE_LENGTH / 2)} ${characters.slice(-EVIDENCE_LENGTH / 2).join('')}`;
}

function memberLines({ finding, effects }: FindingNode, prices?: Prices): string[] {
  const { severity, isHint, rule, roles, what, why, cost, evidence, evidenceTitles, advice, calls, causedBy } = finding;
  const places = [callListText(calls.slice(0, MAX_CALLS)), ...andMore(calls, MAX_CALLS)];
  const where = calls.length > 0 ? ` (${places.join(', ')})` : '';
  const money = moneyOfFinding(finding, prices);
  const site = callSiteOf(finding);
  const names = roles.slice(0, MAX_ROLES).map(({ name }) => excerpt(name.en, 60));
  const titleOf = (position: number) => (evidenceTitles?.[position] ? `${evidenceTitles[position].en}: ` : '');
  return [
    '',
    `${isHint ? 'hint' : severity}: ${rule}${where}${causedBy ? `, caused by ${causedBy.rule}` : ''}`,
    `  ${what.en}`,
    ...evidence.slice(0, MAX_EVIDENCE).map((text, position) => `    > ${titleOf(position)}${shortened(text)}`),
    ...andMore(evidence, MAX_EVIDENCE).map((more) => `    ${more}`),
    ...(names.length > 0 ? [`  Role: ${[...names, ...andMore(roles, MAX_ROLES)].join(', ')}`] : []),
    ...(site
      ? [`  Code: ${excerpt(`${site.file}:${site.line}${site.function ? `, in ${site.function}` : ''}`, 300)}`]
      : []),
    `  Why:  ${why.en}`,
    `  Cost: ${cost.en}${money ? ` ${money.en}` : ''}`,
    `  Try:  ${advice.en}`,
    ...effects.flatMap((group) => groupLines(group, prices)).map((line) => line && `    ${line}`),
  ];
}

function groupLines({ rule, members }: FindingGroup, prices?: Prices): string[] {
  const lines = members.slice(0, MAX_OF_RULE).flatMap((member) => memberLines(member, prices));
  const rest = members.slice(MAX_OF_RULE);
  if (rest.length === 0) return lines;
  const effects = effectsIn(rest);
  const rules = unique(effects.map((effect) => effect.rule)).join(', ');
  const following = effects.length > 0 ? `, which caused ${count(effects.length)} of ${rules}` : '';
  return [...lines, '', `And ${count(rest.length)} more of ${rule}${following}. --json lists them all.`];
}

export const findingLines = (findings: Finding[], prices?: Prices): string[] =>
  groupFindings(findings).flatMap((group) => groupLines(group, prices));

const coverageLines = (run: Run): string[] => [
  `  ${LOOKED_FOR.en}`,
  ...suggestedChecks(run)
    .slice(0, 1)
    .map(({ text, key }) => `  ${text.en} (--checks FILE, with "${key}")`),
];

/** The findings, and then the hints. A run with no finding says what was looked for. */
export function findingsReport(run: Run): string[] {
  const [findings, hints] = [findingsOf(run), hintsOf(run)];
  return [
    `Findings: ${findings.length}`,
    ...(findings.length > 0 ? findingLines(findings, run.prices) : coverageLines(run)),
    ...(hints.length > 0
      ? ['', `Hints: ${hints.length}. These are guesses from the wording, and --fail-on ignores them.`]
      : []),
    ...findingLines(hints, run.prices),
  ];
}
