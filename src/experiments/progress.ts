// How far a bench has come, and who answered it.

import { unique } from '../util/json.ts';
import { say, type Text } from '../util/text.ts';
import { answeredTrials, type Bench, type Case, type Question, questionKey, questionsOf, type Trial } from './bench.ts';

export type Slot = Question & { repeat: number };

export const slotKey = (slot: Slot): string => `${questionKey(slot)} ${slot.repeat}`;

/**
 * The calls that have no reply yet, with earlier failures last. The prompts alternate on each case, and take turns
 * going first, so that any drift at the provider affects them all equally.
 */
export function openSlots(bench: Bench): Slot[] {
  const rows = questionsOf(bench);
  const [tried, answered] = [new Set(bench.trials.map(slotKey)), new Set(answeredTrials(bench).map(slotKey))];
  const all = Array.from({ length: bench.repeats }, (_, repeat) =>
    rows.flatMap((row) => {
      const first = repeat % row.length;
      return [...row.slice(first), ...row.slice(0, first)].map((question) => ({ ...question, repeat }));
    }),
  );
  const open = all.flat().filter((slot) => !answered.has(slotKey(slot)));
  return [...open.filter((slot) => !tried.has(slotKey(slot))), ...open.filter((slot) => tried.has(slotKey(slot)))];
}

export interface BenchProgress {
  answered: number;
  failed: number;
  /** What a resume would send, the failed calls included. */
  open: number;
  /**
   * Answered and open calls together. It exceeds the plan if the repeats were lowered after their replies were stored.
   */
  total: number;
}

export function progressOf(bench: Bench): BenchProgress {
  const [answered, open] = [answeredTrials(bench).length, openSlots(bench).length];
  return { answered, failed: bench.trials.length - answered, open, total: answered + open };
}

export const hostAsked = ({ baseUrl }: Bench): string => (URL.canParse(baseUrl) ? new URL(baseUrl).host : '');

/** The models and hosts that answered. If no reply records them, it gives those that were asked. */
export function answerersOf(bench: Bench, prompt?: number): { models: string[]; hosts: string[] } {
  const replies = answeredTrials(bench).filter((trial) => (prompt ?? trial.prompt) === trial.prompt);
  const all: Partial<Trial>[] = replies.length > 0 ? replies : [{}];
  return {
    models: unique(all.map(({ model }) => model ?? bench.model)).filter(Boolean),
    hosts: unique(all.map(({ host }) => host ?? hostAsked(bench))).filter(Boolean),
  };
}

/** A hint that is shown before the first call, and beside the results. */
export function expectationHint({ cases }: { cases: Pick<Case, 'expect'>[] }): Text | null {
  const without = cases.filter(({ expect }) => !expect).length;
  if (without === 0) return null;
  if (without < cases.length)
    return say(
      `Cases with no expectation (${without} of ${cases.length}) are left out when prompts are compared.`,
      `沒有預期結果的案例（${cases.length} 個中的 ${without} 個）不會列入提示的比較。`,
    );
  return say(
    'No case says whether it should pass or fail, so there are only pass rates, and prompts cannot be compared.',
    '沒有任何案例註明應該通過或退件，所以只有通過率，無法比較提示。',
  );
}
