import type { Call } from '../../model/call.ts';
import { type Run, roleOfCall, type Turn } from '../../model/run.ts';
import { memoize } from '../../util/memoize.ts';
import { excerpt, plural, say } from '../../util/text.ts';
import {
  findTemplateErrors,
  TEMPLATE_ERROR_CAUSES,
  type TemplateError,
  templateErrorTexts,
} from '../text/template-errors.ts';
import { turnsInOrder } from '../threads/turns.ts';
import type { Fault, Rule } from './rule.ts';
import { groupFaults, limitedEvidence, uniqueCalls } from './shared/group-faults.ts';
import { emptySlotsIn, newPromptsOf } from './shared/prompts.ts';
import { unusedReplyBefore } from './shared/unused-replies.ts';

type SentError = TemplateError & { call: Call; isHint: boolean };

/** A longer line that ends with a colon is mostly a sentence that introduces what follows the gap. */
const MAX_LABEL_LENGTH = 24;

const ADVICE = say(
  'Find where the app builds this line, and make it throw when a value is missing or is not text.',
  '找出應用程式組出這一行的地方，讓它在值不存在或不是文字時直接報錯。',
);

/** A model that writes a placeholder into its own work took it for a merge tag. One that asks about it did not. */
function isMergeTag({ kind, text }: TemplateError, { reply }: Call): boolean {
  if (kind !== 'placeholder' || !reply.text.includes(text)) return false;
  const [before = '', after = ''] = reply.text.split(text);
  return !/["'`“「]$/.test(before) && !/^[^.!\n。]*[?？]/.test(after);
}

/**
 * A person can type any of these texts, so most are hints. A printed object is proved where only code can have put it:
 * as a value in the system prompt, as a whole message, or in place of a reply that reached nobody.
 */
function isProved(run: Run, turn: Turn, prompt: string, { kind, text, standsAlone }: TemplateError): boolean {
  if (prompt.trim() === text) return kind !== 'placeholder';
  if (kind !== 'object' || !standsAlone) return false;
  return prompt === turn.call.request.system || unusedReplyBefore(run, turn) !== null;
}

/** What has the form of a template error: in the results and replies that a turn is given, its prompts, and its reply. */
const suspectsIn = memoize((turn: Turn) => {
  const { newMessages, call } = turn;
  const given = newMessages.filter(({ role }) => role === 'assistant' || role === 'tool').map(({ text }) => text);
  const written = [call.reply, ...call.reply.otherChoices].flatMap(({ text, toolCalls }) => [
    text,
    ...toolCalls.map((tool) => tool.arguments),
  ]);
  return {
    given: given.flatMap(templateErrorTexts),
    inPrompts: newPromptsOf(turn).flatMap((prompt) => findTemplateErrors(prompt).map((error) => ({ prompt, error }))),
    written: written.flatMap(templateErrorTexts),
  };
});

function errorsOf(run: Run): SentError[] {
  // A text that a model or a tool wrote first is only being passed on.
  const [byOthers, byApp] = [new Set<string>(), new Set<string>()];
  function noteOutput(texts: string[]): void {
    for (const text of texts) if (!byApp.has(text)) byOthers.add(text);
  }
  return turnsInOrder(run.threads).flatMap((turn) => {
    const [{ call }, { given, inPrompts, written }] = [turn, suspectsIn(turn)];
    noteOutput(given);
    const errors = inPrompts
      .filter(({ error }) => !byOthers.has(error.text) && !isMergeTag(error, call))
      .map(({ prompt, error }) => ({ ...error, call, isHint: !isProved(run, turn, prompt, error) }));
    for (const { text } of errors) byApp.add(text);
    noteOutput(written);
    return errors;
  });
}

function describeError(errors: [SentError, ...SentError[]]): Fault {
  const [{ kind, text, isHint }] = errors;
  const [shown, calls] = [excerpt(text, 80), uniqueCalls(errors)];
  return {
    isHint,
    what: isHint
      ? say(`A prompt holds “${shown}” where a value may belong.`, `提示詞裡可能該放值的地方寫著「${shown}」。`)
      : say(`A prompt holds “${shown}” where a value belongs.`, `提示詞裡該放值的地方寫著「${shown}」。`),
    why: TEMPLATE_ERROR_CAUSES[kind],
    cost: say(
      `${plural(calls.length, 'request')} brought the model this text.`,
      `有 ${calls.length} 個請求把這段文字交給了模型。`,
    ),
    evidence: limitedEvidence([text, ...errors.map(({ line }) => line)]),
    advice: ADVICE,
    calls,
  };
}

/** An empty place that follows an unused reply is for `handoff-dropped`. */
function emptySlotFaults(run: Run): Fault[] {
  const slots = turnsInOrder(run.threads).flatMap((turn) => {
    const found = emptySlotsIn(turn).filter(({ label }) => label.length <= MAX_LABEL_LENGTH);
    return found.length === 0 || unusedReplyBefore(run, turn)
      ? []
      : found.map((slot) => ({ ...slot, call: turn.call }));
  });
  return groupFaults(slots, ({ call, label }) => `${roleOfCall(run, call)?.id} ${label}`).map((group) => {
    const [label, calls] = [excerpt(group[0].label, 80), uniqueCalls(group)];
    return {
      isHint: true,
      what: say(`A prompt has nothing under “${label}”.`, `提示詞的「${label}」底下沒有內容。`),
      why: say(
        'That is how a template looks when it was filled with an empty text.',
        '範本填入空字串時，就會是這個樣子。',
      ),
      cost: say(`${plural(calls.length, 'request')} had this gap.`, `有 ${calls.length} 個請求留著這個空位。`),
      evidence: limitedEvidence(group.map(({ text }) => text)),
      advice: ADVICE,
      calls,
    };
  });
}

export const templateUnfilled: Rule = {
  id: 'template-unfilled',
  severity: 'warning',
  title: say('A prompt was not filled in', '提示詞沒有填好'),
  find: (run) => [
    ...groupFaults(errorsOf(run), ({ call, text, isHint }) => `${roleOfCall(run, call)?.id} ${isHint} ${text}`).map(
      describeError,
    ),
    ...emptySlotFaults(run),
  ],
};
