import type { Call } from '../../model/call.ts';
import { userText } from '../../providers/calls.ts';
import { digest } from '../../util/digest.ts';
import { newNumbering } from '../../util/text-ids.ts';
import { isInstruction } from '../threads/message-history.ts';
import { isEmbedding } from '../threads/turns.ts';
import { instructionsIn } from './instructions.ts';
import { hasFills, type OwnSentence, ownSentencesOf, templateOf } from './template.ts';

/** What a call tells the model that its job is. */
export interface Prompt {
  /** The id that the first release gave the call's role, from the whole system prompt. */
  exactId: string;
  /** Equal for prompts that differ only in what was filled in, in any run. */
  job: string;
  /** An id that stays the same whatever is filled in. It equals `exactId` where nothing is. */
  lastingId: string;
  sentences: OwnSentence[];
}

export const promptId = (...parts: string[]): string => `prompt-${digest(parts, 8)}`;

function readPrompt(system: string, instructions: string): Prompt {
  const sentences = ownSentencesOf(instructions);
  const template = templateOf(sentences) || instructions;
  const exactId = promptId(system);
  const isFixed = instructions === system && (template === system || !hasFills(system, template));
  return { exactId, job: digest([template]), lastingId: isFixed ? exactId : promptId('template', template), sentences };
}

/** Some apps give each role a second system message after one that they share. */
function instructionsOf(call: Call): string {
  const { system, messages, previousReplyId } = call.request;
  if (!system) return previousReplyId ? '' : instructionsIn(userText(call));
  const opening = messages.findIndex((message) => !isInstruction(message));
  const more = messages.slice(0, opening < 0 ? undefined : opening).filter(({ text }) => !system.includes(text));
  return [system, ...more.map(({ text }) => text)].join('\n\n');
}

const promptOfCall = new WeakMap<Call, Prompt>();

/** Reads each different prompt once. */
export function promptsOf(calls: Call[]): Map<Call, Prompt> {
  const [numberOf, known] = [newNumbering(), new Map<string, Prompt>()];
  function promptOf(call: Call): Prompt {
    const [{ system }, instructions] = [call.request, call.api && !isEmbedding(call) ? instructionsOf(call) : ''];
    const key = `${numberOf(system)} ${numberOf(instructions)}`;
    const prompt = known.get(key) ?? readPrompt(system, instructions);
    known.set(key, prompt);
    promptOfCall.set(call, prompt);
    return prompt;
  }
  return new Map(calls.map((call) => [call, promptOfCall.get(call) ?? promptOf(call)]));
}
