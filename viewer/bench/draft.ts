// A bench that is being put together or edited. It survives a reload, and a run's page can add to it.

import {
  answeredTrials,
  type Case,
  type JudgeBench,
  type JudgePlan,
  type Prompt,
} from '../../src/experiments/bench.ts';
import { withoutRepeatedCases } from '../../src/experiments/cases.ts';
import { planOf } from '../../src/experiments/revise.ts';
import { refuseUnknownCaps } from '../../src/experiments/score-caps.ts';
import { explain, say, type Text } from '../../src/util/text.ts';
import { promptName } from '../shared/bench-title.ts';
import { t } from '../shared/language.ts';
import { sessionValue, setSessionValue } from '../shared/session-state.ts';
import { showToast } from '../shared/toasts.tsx';
import { problemWithTest } from './pass-fields.ts';

/** Caps are kept as they are typed, such as "real=3, form=4". */
export type DraftCase = Omit<Case, 'max'> & { caps: string };

export interface BenchDraft extends Omit<JudgePlan, 'cases' | 'passWhen'> {
  cases: DraftCase[];
  passWhen: string;
  /** The judge's actual replies, from which the user picks the pass field. */
  replies: string[];
}

export const MAX_REPLIES = 100;
export const EMPTY_DRAFT: BenchDraft = {
  model: '',
  baseUrl: '',
  repeats: 6,
  prompts: [],
  cases: [],
  passWhen: '',
  replies: [],
};

export interface DraftHandle {
  name: string;
  readonly value: BenchDraft;
}

const nameOf = (id: string) => `bench-draft:${id}`;

/** `id` is that of the stored bench under edit. */
export const draftFor = (id: string, initial: BenchDraft): DraftHandle => ({
  name: nameOf(id),
  get value() {
    return sessionValue<BenchDraft>(nameOf(id)) ?? initial;
  },
});

export const newDraft = draftFor('', EMPTY_DRAFT);

let wasStored = true;

export function updateDraft(draft: DraftHandle, changes: Partial<BenchDraft>): void {
  const isStored = setSessionValue(draft.name, { ...draft.value, ...changes });
  if (wasStored && !isStored)
    showToast({
      text: t(
        'This form is too large for the browser to keep, so a reload would lose it.',
        '這份設定太大，重新載入後不會保留。',
      ),
      isError: true,
    });
  wasStored = isStored;
}

export const discardEdit = (id: string): void => void setSessionValue(nameOf(id), null);

export { clearSessionState as clearDraft } from '../shared/session-state.ts';

/** Replaces the bench being set up, and offers Undo. */
export function replaceDraft(next: BenchDraft, text: string): void {
  const before = newDraft.value;
  const put = (draft: BenchDraft) => updateDraft(newDraft, { api: undefined, template: undefined, ...draft });
  put(next);
  showToast({ text, undo: async () => put(before) });
}

export function addPrompt(draft: DraftHandle, { name, text }: Prompt): void {
  const { prompts } = draft.value;
  const isTaken = prompts.some((other) => other.name === name);
  updateDraft(draft, { prompts: [...prompts, { name: isTaken ? `${name} (${prompts.length + 1})` : name, text }] });
}

const asTyped = ({ max = {}, ...rest }: Case): DraftCase => ({
  ...rest,
  caps: Object.entries(max)
    .map(([score, cap]) => `${score}=${cap}`)
    .join(', '),
});

/** Adds cases, and tells the user about duplicates. Returns whether any case was new. */
export function addCases(added: Case[], draft = newDraft): boolean {
  const [before, typed] = [draft.value.cases, added.map(asTyped)];
  const filledIn = before.flatMap((one) => withoutRepeatedCases([one, ...typed]).slice(0, 1));
  const fresh = withoutRepeatedCases([...before, ...typed]).slice(withoutRepeatedCases(before).length);
  const repeated = added.length - fresh.length;
  updateDraft(draft, { cases: [...filledIn, ...fresh] });
  if (repeated > 0)
    showToast({
      text: t(
        `Already among the cases, and not added again: ${repeated}.`,
        `有 ${repeated} 個已是案例，沒有重複加入。`,
      ),
    });
  return fresh.length > 0;
}

/** Removes a prompt or a case. Undo puts it back at its position and keeps any later edits. */
export function removeFrom(draft: DraftHandle, list: 'prompts' | 'cases', position: number): void {
  const items = (): (Prompt | DraftCase)[] => draft.value[list];
  const removed = items()[position];
  if (!removed) return;
  updateDraft(draft, { [list]: items().toSpliced(position, 1) });
  showToast({
    text: t(`Removed “${removed.name}”.`, `已移除「${removed.name}」。`),
    undo: () => updateDraft(draft, { [list]: items().toSpliced(position, 0, removed) }),
  });
}

/** A judge may give its verdict as a tool call. */
export const replyTextOf = (text: string | null, toolCalls: { arguments: string }[] = []): string =>
  [text, ...toolCalls.map((tool) => tool.arguments)].filter(Boolean).join('\n');

export const draftOf = (bench: JudgeBench): BenchDraft => ({
  ...planOf(bench),
  cases: bench.cases.map(asTyped),
  passWhen: bench.passWhen ?? '',
  replies: answeredTrials(bench)
    .slice(0, MAX_REPLIES)
    .map(({ text, toolCalls }) => replyTextOf(text, toolCalls)),
});

/** Null where the caps cannot be read. */
export function toCase({ caps, ...rest }: DraftCase): Case | null {
  const parts = caps
    .normalize('NFKC')
    .split(/[,;、]/)
    .filter((part) => part.trim());
  const read = parts.map((part) =>
    /^\s*(\p{L}[\p{L}\p{N}_-]*?)\s*(?:<=|≤|[=:]|at most|\s)\s*(\d+(?:\.\d+)?)\s*$/u.exec(part),
  );
  if (read.includes(null)) return null;
  return parts.length > 0
    ? { ...rest, max: Object.fromEntries(read.map((match) => [match?.[1], Number(match?.[2])])) }
    : rest;
}

export const caseName = (position: number): string => t(`Case ${position + 1}`, `案例 ${position + 1}`);

export const planFrom = ({ prompts, cases, passWhen, replies: _replies, ...rest }: BenchDraft): JudgePlan => ({
  ...rest,
  ...(passWhen.trim() && { passWhen: passWhen.trim() }),
  prompts: prompts.map((one, position) => ({ ...one, name: promptName(one, position) })),
  cases: cases.flatMap((one, position) => toCase({ ...one, name: one.name.trim() || caseName(position) }) ?? []),
});

/** Why the draft cannot be run, or null if it can. */
export function whyNotReady(draft: BenchDraft): Text | null {
  const { prompts, cases, template, passWhen } = draft;
  if (prompts.length === 0 || cases.length === 0)
    return say('Add at least one prompt and one case.', '至少需要一個提示和一個案例。');
  // A recorded judge may have had no system prompt.
  const prompt = template ? 0 : prompts.findIndex(({ text }) => !text.trim()) + 1;
  if (prompt) return say(`Prompt ${prompt} is empty.`, `提示 ${prompt} 是空的。`);
  const empty = cases.findIndex(({ script }) => !script.trim()) + 1;
  if (empty) return say(`Case ${empty} is empty.`, `案例 ${empty} 是空的。`);
  const capped = cases.findIndex((one) => !toCase(one)) + 1;
  if (capped) return say(`The caps of case ${capped} cannot be read.`, `無法解讀案例 ${capped} 的分數上限。`);
  try {
    refuseUnknownCaps(planFrom(draft));
  } catch (error) {
    return explain(error);
  }
  return problemWithTest(passWhen);
}

/** Checks a new bench for a script that was pasted twice. */
export const whyNotDistinct = ({ cases }: BenchDraft): Text | null =>
  withoutRepeatedCases(cases).length < cases.length
    ? say('Two cases have the same script. Remove one of them.', '有兩個案例的劇本相同，請移除其中一個。')
    : null;
