import { readPassRule } from '../../../analysis/verdicts/read-verdict.ts';
import type { ModelRequest } from '../../../model/provider.ts';
import { readOpenAiRequest } from '../../../providers/openai-chat.ts';
import { digest } from '../../../util/digest.ts';
import { asObject, type JsonObject, sum } from '../../../util/json.ts';
import { FINE_TUNE_MARKER } from '../analysis/executor/steps.ts';
import { CELL_PROMPTS, EXECUTOR_STEPS, FINE_TUNE_STEPS, FIRST_DRAFT, SECOND_DRAFT } from './story.ts';

/** A judge with a whim of its own: it scores the story's drafts the same each time, and anything else unevenly. */
function judge({ system, messages }: ModelRequest, turn: number): string {
  const script = messages.at(-1)?.text ?? '';
  const isStory = [FIRST_DRAFT, SECOND_DRAFT].includes(script) && turn <= 0;
  const whim = (name: string) => (isStory ? 0 : (Number.parseInt(digest([system, script, name, turn], 2), 16) % 5) - 2);
  const hasPictures = /\[(圖片|貼圖)/.test(script);
  const names = ['arc', 'voice', 'form', 'pacing', 'real', 'logic', 'share'];
  const scores = Object.fromEntries(
    names.map((name) => [name, Math.min(10, (hasPictures ? 9 : name === 'form' ? 4 : 7) + whim(name))]),
  );
  const total = sum(Object.values(scores));
  const rule = readPassRule(system) ?? { total: 56, each: 6 };
  const pass = total >= rule.total && Object.values(scores).every((score) => score >= (rule.each ?? 0));
  return JSON.stringify({
    scores,
    total,
    pass,
    feedback: pass ? 'The last line lands. (Scripted.)' : 'Show the cat, and end on a twist. (Scripted.)',
  });
}

const EDITS_ONE_MESSAGE = /chang|edit|updat|patch|insert|remov|delet|修改|插入|刪除/i;

const declares = (schema: unknown, field: string): boolean =>
  typeof schema === 'object' &&
  schema !== null &&
  (field in asObject(asObject(schema).properties) || Object.values(schema).some((part) => declares(part, field)));

/** An executor that follows the schema over the prompt, as real ones do. */
function execute({ messages, tools }: ModelRequest): JsonObject {
  const position = messages.filter(({ role }) => role === 'assistant').length;
  const isFineTune = messages.some(({ role, text }) => role === 'user' && text.includes(FINE_TUNE_MARKER));
  const step = (isFineTune ? FINE_TUNE_STEPS : EXECUTOR_STEPS)[position];
  const tool = tools.find(({ name }) => name === step?.tool);
  const canEditOne = tools.some(({ name, description }) => EDITS_ONE_MESSAGE.test(`${name} ${description}`));
  if (!step || !tool || (step.isResend && canEditOne)) return { content: 'The chat is complete.' };
  const args = (declares(tool.parameters, 'imgDesc') && step.describedArgs) || step.args;
  const call = {
    id: `call_${position}`,
    type: 'function',
    function: { name: step.tool, arguments: JSON.stringify(args) },
  };
  return { content: null, reasoning: step.reasoning, tool_calls: [call] };
}

function messageFor(request: ModelRequest, turn: number): JsonObject {
  if (request.tools.length > 0) return execute(request);
  if (request.system.startsWith('你是資深編劇'))
    return { content: request.messages.length > 2 ? SECOND_DRAFT : FIRST_DRAFT };
  if (request.system.startsWith('你是美術指導'))
    return { content: JSON.stringify(CELL_PROMPTS.map((prompt, position) => ({ cell: position + 1, prompt }))) };
  return { content: judge(request, turn) };
}

const CHARACTERS_PER_TOKEN = 4;

/** The scripted answer to a chat-completion request. A `turn` above 0 lets the judge waver, as a real one does. */
export function scriptedCompletion(body: JsonObject, turn: number): JsonObject {
  const request = readOpenAiRequest(body);
  const message = messageFor(request, turn);
  const tokens = (value: unknown) => Math.ceil(JSON.stringify(value).length / CHARACTERS_PER_TOKEN);
  return {
    object: 'chat.completion',
    model: request.model,
    choices: [
      {
        index: 0,
        message: { role: 'assistant', ...message },
        finish_reason: message.tool_calls ? 'tool_calls' : 'stop',
      },
    ],
    usage: { prompt_tokens: tokens(body), completion_tokens: tokens(message) },
  };
}
