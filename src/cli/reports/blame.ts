import type { Call } from '../../model/call.ts';
import type { Blame } from '../../model/recording.ts';
import { type Run, roleOfCall } from '../../model/run.ts';
import { sum } from '../../util/json.ts';
import { excerpt } from '../../util/text.ts';
import { type BlameAnswer, suspectsIn } from '../blame/find-cause.ts';
import { RANGES, rate } from './rates.ts';

const LONGEST_REPLY = 600;

export function blameOf(run: Run, answer: BlameAnswer): Blame | null {
  if (answer.kind !== 'found') return null;
  const [call, before, after] = [suspectsIn(run)[answer.place], ...answer.tallies.slice(answer.place)] as const;
  return call && before && after ? { call: call.index, before, after } : null;
}

export function roleNameAt(run: Run, index: number): string | null {
  const call = run.calls[index];
  return (call && roleOfCall(run, call)?.name.en) ?? null;
}

function replyLines({ reply, exchange }: Call): string[] {
  const tools = reply.toolCalls.map((tool) => `${tool.name}(${tool.arguments})`);
  const said = [reply.error?.message ?? exchange.error ?? '', reply.text, ...tools].filter(Boolean);
  return (said.length > 0 ? said : ['(no text)']).map((text) => `  ${excerpt(text, LONGEST_REPLY)}`);
}

/** `saving` is the deciding call as it was answered in a try that passed. */
export function foundLines(run: Run, { call, before, after }: Blame, saving: Call | undefined): string[] {
  const [recorded, role] = [run.calls[call], roleNameAt(run, call)];
  const isLast = suspectsIn(run).at(-1) === recorded;
  const row = (label: string) => `  ${label.padEnd(34)}`;
  return [
    `Call ${call}${role ? ` (${role})` : ''} decided the failure. It is the last call from which fresh replies often save the run.`,
    '',
    'The command passed:',
    row(`asked afresh from call ${call}`) + rate(before),
    row(isLast ? 'on the recorded replies' : 'asked afresh from just after it') + rate(after),
    RANGES,
    ...(recorded ? ['', 'Its recorded reply:', ...replyLines(recorded)] : []),
    ...(saving ? ['Its reply in a run that passed:', ...replyLines(saving)] : []),
  ];
}

export function notFoundLines(run: Run, { kind, tallies }: BlameAnswer): string[] {
  const rows = suspectsIn(run).flatMap(({ index }, place) => {
    const tally = tallies[place];
    return tally?.n ? `  ${`from call ${index}`.padEnd(16)}${rate(tally)}` : [];
  });
  const evidence = rows.length > 0 ? ['', 'Asked afresh, the command passed:', ...rows, RANGES] : [];
  const [passes, tries] = [sum(tallies.map(({ k }) => k)), sum(tallies.slice(0, -1).map(({ n }) => n))];
  const headline = {
    'replay-passes':
      'The replay does not fail: on the recorded replies the command exited with 0, so no recorded call can be blamed.',
    'fails-anyway': `No call decided it: the failure comes ${passes > 0 ? 'almost ' : ''}whatever the models answer (it passed in ${passes} of ${tries} tries). Look at the code, the prompts or the test.`,
    gradual: 'No one call decided it: the chance of passing falls little by little over the run.',
    'over-budget':
      'The calls allowed were too few to tell. Run it again with a higher --max-calls, and it goes on from here.',
    interrupted: 'Stopped. Run the same command again, and it goes on with nothing paid twice.',
    found: '',
  }[kind];
  return [headline, ...evidence];
}
